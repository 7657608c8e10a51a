#include "viewer/screen/views/flame/tabulate.h"

#include "index/profile/edges.h"
#include "viewer/screen/views/flame.h"
#include "viewer/screen/views/flame/questions.h"
#include "viewer/screen/views/flame/saved.h"
#include "viewer/screen/views/flame/tables.h"

#include <math.h>

static struct sql_cell weight_cell(double weight)
{
    return number_cell(round(weight));
}

static void write_methods(const struct tabulation *table, const struct profile *profile,
                          const struct methods_question *question)
{
    enum unit unit = sample_kinds[profile->options.kind].unit;
    double whole = 0;
    g_autoptr(GArray) methods =
        methods_find(table->snapshot, profile, question, &whole, table->progress);
    tabulate_column(table, "method", UNIT_NONE);
    tabulate_column(table, "self", unit);
    tabulate_column(table, "self_share", UNIT_FRACTION);
    tabulate_column(table, "total", unit);
    tabulate_column(table, "total_share", UNIT_FRACTION);
    for (unsigned i = 0; methods && i < methods->len; i++) {
        const struct method_weight *method = &g_array_index(methods, struct method_weight, i);
        double total = question->is_of_edges ? NAN : method->total.weight;
        result_add_row(table->result,
                       (struct sql_cell[]){text_cell(profile_frame(profile, method->frame)->name),
                                           weight_cell(method->self.weight),
                                           number_cell(method->self.weight / whole),
                                           weight_cell(total), number_cell(total / whole)});
    }
}

static void add_calls(const struct tabulation *table, const struct profile *profile,
                      const char *side, const GArray *calls)
{
    for (unsigned i = 0; i < calls->len; i++) {
        const struct call *call = &g_array_index(calls, struct call, i);
        result_add_row(table->result,
                       (struct sql_cell[]){text_cell(side),
                                           text_cell(profile_frame(profile, call->method)->name),
                                           number_cell(call->place < 0 ? NAN : (double)call->place),
                                           weight_cell(call->weight)});
    }
}

static void write_calls(const struct tabulation *table, const struct profile *profile,
                        const char *method, bool is_of_edges)
{
    g_autoptr(Calls) calls =
        is_of_edges ? edges_calls(table->snapshot, profile->book, method, table->progress)
                    : calls_compute(profile, method_named(profile, method), table->progress);
    tabulate_column(table, "side", UNIT_NONE);
    tabulate_column(table, "method", UNIT_NONE);
    tabulate_column(table, is_of_edges ? "bci" : "line", UNIT_NONE);
    tabulate_column(table, "weight", sample_kinds[profile->options.kind].unit);
    if (calls) {
        add_calls(table, profile, "caller", calls->callers);
        add_calls(table, profile, "callee", calls->callees);
    }
}

static void write_pane(const struct tabulation *table, const struct flame *flame)
{
    struct profile_options options = flame->options;
    options.kind = flame_kind(flame);
    options.has_objects = true;
    options.now = MIN(table->selection->to, whole_span(table->snapshot).to);
    g_autoptr(Profile) profile =
        profile_compute(table->snapshot, table->selection, &options, NULL, table->progress);
    struct methods_question question = methods_question_of(flame);
    if (profile && flame->pane == FLAME_CALLS && flame->calls.method)
        write_calls(table, profile, flame->calls.method,
                    flame_survey(flame)->has_edges && options.kind == SAMPLE_CPU);
    else if (profile)
        write_methods(table, profile, &question);
    result_finish(table->result);
}

bool flame_tabulate(const struct tabulation *table, G_GNUC_UNUSED GError **error)
{
    struct flame flame = {0};
    flame_restore(&flame.view, NULL, table->state);
    flame_survey_now(&flame, table->snapshot, table->selection);
    write_pane(table, &flame);
    flame_view.clear(&flame.view);
    return true;
}
