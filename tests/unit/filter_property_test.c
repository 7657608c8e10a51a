/* Random filters against a model that looks at one event at a time and shares no logic with them.
 */
#include "index/filter/filter.h"
#include "index/model/attribute.h"
#include "index/model/describe.h"
#include "index/query/scan.h"
#include "tests/support/traces.h"

#include <inttypes.h>
#include <math.h>

enum {
    SEED = 20270102,
    TESTS_PER_TRACE = 120,
    FILTERS_PER_TRACE = 400,
    DEEPEST_FILTER = 4
};

struct event {
    const struct block_ref *ref;
    uint32_t row;
};

struct model {
    struct snapshot *snapshot;
    struct constants *constants;
    GArray *events; /* struct event, block by block */
    GRand *random;
    GPtrArray *tests; /* struct expression */
};

struct expression {
    char *text;
    bool *passes; /* per event */
    int binding;  /* 0 for "or", 1 for "and", 2 for the rest */
};

static void expression_free(struct expression *expression)
{
    g_free(expression->text);
    g_free(expression->passes);
    g_free(expression);
}

typedef struct expression Expression;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expression, expression_free)

static struct expression *expression_new(const struct model *model, char *text, int binding)
{
    struct expression *expression = g_new(struct expression, 1);
    expression->text = text;
    expression->passes = g_new0(bool, model->events->len);
    expression->binding = binding;
    return expression;
}

static unsigned pick(const struct model *model, size_t count)
{
    return (unsigned)g_rand_int_range(model->random, 0, (gint32)count);
}

static struct event event_at(const struct model *model, unsigned place)
{
    return g_array_index(model->events, struct event, place);
}

/* Each block is as likely as any other, so that rare types get their turn. */
static struct event pick_event(const struct model *model)
{
    if (pick(model, 2))
        return event_at(model, pick(model, model->events->len));
    const struct block_ref *ref =
        &model->snapshot->blocks[pick(model, model->snapshot->block_count)];
    return (struct event){ref, pick(model, ref->block->rows)};
}

static uint64_t read_column(struct event event, unsigned column)
{
    g_auto(ColumnView) view = column_open(event.ref, event.ref->block, column);
    return column_get(&view, event.row);
}

/* False if the event's type lacks the name. */
static bool read_name(const struct model *model, struct event event, const char *name,
                      struct value *value)
{
    static const char *const leading[] = {"ts", "dur", "thread"};
    for (unsigned column = 0; column < G_N_ELEMENTS(leading); column++) {
        if (strcmp(name, leading[column]) == 0) {
            *value = (struct value){layout_field_at(event.ref->layout, column),
                                    read_column(event, column)};
            return true;
        }
    }
    struct attribute attribute;
    if (!attribute_resolve(model->snapshot, event.ref->layout, name + 1, &attribute))
        return false;
    *value =
        attribute_read(model->constants, &attribute, read_column(event, attribute.field->column));
    return true;
}

/* A built-in name, or a field's after a "+". */
static char *pick_name(const struct model *model, struct event event)
{
    static const char *const leading[] = {"ts", "dur", "thread"};
    if (pick(model, 4) == 0)
        return g_strdup(leading[pick(model, G_N_ELEMENTS(leading))]);
    g_autoptr(GArray) names = attribute_names(model->snapshot, event.ref->type, pick(model, 3) / 2);
    return g_strconcat(
        "+", g_array_index(names, struct attribute_name, pick(model, names->len)).name, NULL);
}

static GString *text_of(const struct model *model, struct value value)
{
    GString *text = g_string_new(NULL);
    describe_value(model->constants, value, text);
    return text;
}

static bool is_null(struct value value)
{
    return !value.field || (value_is_null(value) && !value_is_forever(value));
}

static long double number_of(struct value value)
{
    if (value_is_forever(value))
        return INFINITY;
    if (field_is_real(value.field))
        return value_real(value);
    return value.field->kind == FIELD_UNSIGNED ? (long double)value.bits
                                               : (long double)value_integer(value);
}

static char *spell_literal(const struct model *model, struct value value)
{
    if (is_null(value) || value_is_forever(value))
        return g_strdup(is_null(value) ? "null" : "forever");
    if (field_is_real(value.field))
        return g_strdup_printf("%.17g", value_real(value));
    if (unit_is_moment(value.field->unit))
        return g_strdup_printf("%010" PRId64, value_integer(value));
    g_autoptr(GString) text = text_of(model, value);
    if (!field_is_textual(value.field))
        return g_strdup(text->str);
    GString *quoted = g_string_new("\"");
    for (size_t i = 0; i < text->len; i++)
        g_string_append_printf(quoted, "\\x%02x", (guchar)text->str[i]);
    return g_string_free(g_string_append_c(quoted, '"'), false);
}

static const struct sign {
    const char *text;
    bool below, equal, above, unordered;
} signs[] = {{"=", false, true, false, false}, {"!=", true, false, true, true},
             {"<", true, false, false, false}, {"<=", true, true, false, false},
             {">", false, false, true, false}, {">=", false, true, true, false}};

static bool compares(const struct model *model, struct value value, const struct sign *sign,
                     struct value literal)
{
    if (is_null(value) || is_null(literal))
        return is_null(value) && is_null(literal) ? sign->equal : sign->unordered;
    int order;
    if (field_is_textual(literal.field)) {
        g_autoptr(GBytes) one = g_string_free_to_bytes(text_of(model, value));
        g_autoptr(GBytes) other = g_string_free_to_bytes(text_of(model, literal));
        order = g_bytes_compare(one, other);
    } else {
        order = (number_of(value) > number_of(literal)) - (number_of(value) < number_of(literal));
    }
    return order < 0 ? sign->below : order > 0 ? sign->above : sign->equal;
}

static bool are_alike(struct value one, struct value other)
{
    return is_null(one) || is_null(other) ||
           (field_is_textual(one.field) && field_is_textual(other.field)) ||
           (one.field->kind == other.field->kind && one.field->unit == other.field->unit);
}

/* NULL if types disagree about what the name holds, which the model leaves alone. */
static struct expression *random_comparison(const struct model *model)
{
    struct event source = pick_event(model);
    g_autofree char *name = pick_name(model, source);
    struct value literal;
    if (!read_name(model, source, name, &literal))
        return NULL;
    const struct sign *sign = &signs[pick(model, is_null(literal) ? 2 : G_N_ELEMENTS(signs))];
    g_autofree char *spelled = spell_literal(model, literal);
    g_autoptr(Expression) test =
        expression_new(model,
                       *name == '+' ? g_strdup_printf("'%s' %s %s", name + 1, sign->text, spelled)
                                    : g_strdup_printf("%s%s%s", name, sign->text, spelled),
                       2);
    for (unsigned i = 0; i < model->events->len; i++) {
        struct value value;
        if (!read_name(model, event_at(model, i), name, &value))
            continue;
        if (!are_alike(value, literal))
            return NULL;
        test->passes[i] = compares(model, value, sign, literal);
    }
    return g_steal_pointer(&test);
}

/* The texts that `subject ~ ...` looks at, a line each. */
static GString *lines_of(const struct model *model, struct event event, const char *subject)
{
    if (strcmp(subject, "type") == 0)
        return g_string_new(event.ref->type->name);
    if (strcmp(subject, "thread") == 0)
        return text_of(model, struct_value(read_column(event, COLUMN_THREAD)));
    GString *lines = g_string_new(NULL);
    struct record frames;
    struct frame frame;
    if (stack_frames(model->constants, read_column(event, COLUMN_STACK), &frames))
        for (; stack_next_frame(model->constants, &frames, &frame); g_string_append_c(lines, '\n'))
            describe_method(model->constants, frame.method, false, lines);
    return lines;
}

static struct expression *random_match(const struct model *model)
{
    static const char *const subjects[] = {"type", "thread", "stack"};
    const char *subject = subjects[pick(model, G_N_ELEMENTS(subjects))];
    g_autoptr(GString) source = lines_of(model, pick_event(model), subject);
    const char *start = source->str + pick(model, source->len + 1);
    size_t length = 0;
    while (length < 8 && g_ascii_isalpha(start[length]))
        length++;
    if (length == 0)
        return NULL;
    bool is_negated = pick(model, 2);
    struct expression *test = expression_new(
        model,
        g_strdup_printf("%s %s \"%.*s\"", subject, is_negated ? "!~" : "~", (int)length, start), 2);
    for (unsigned i = 0; i < model->events->len; i++) {
        g_autoptr(GString) lines = lines_of(model, event_at(model, i), subject);
        test->passes[i] = is_negated == !memmem(lines->str, lines->len, start, length);
    }
    return test;
}

static char *bracketed(const struct expression *expression, int binding)
{
    return g_strdup_printf(expression->binding < binding ? "(%s)" : "%s", expression->text);
}

static struct expression *random_filter(const struct model *model, unsigned depth)
{
    static const char *const joints[] = {"or", "and", "not"};
    if (depth == 0) {
        const struct expression *test = model->tests->pdata[pick(model, model->tests->len)];
        struct expression *copy = expression_new(model, g_strdup(test->text), test->binding);
        memcpy(copy->passes, test->passes, model->events->len);
        return copy;
    }
    int binding = (int)pick(model, G_N_ELEMENTS(joints));
    g_autoptr(Expression) left = random_filter(model, pick(model, depth));
    g_autoptr(Expression) right = random_filter(model, depth - 1);
    g_autofree char *before = binding == 2 ? g_strdup("") : bracketed(left, binding);
    g_autofree char *after = bracketed(right, binding);
    struct expression *whole =
        expression_new(model, g_strjoin(" ", before, joints[binding], after, NULL), binding);
    for (unsigned i = 0; i < model->events->len; i++) {
        bool one = left->passes[i];
        bool other = right->passes[i];
        whole->passes[i] = binding == 0 ? one || other : binding == 1 ? one && other : !other;
    }
    return whole;
}

static bool is_selected(const struct model *model, const struct selection *selection,
                        struct event event)
{
    if (selection->from == INT64_MIN)
        return true;
    int64_t ts = (int64_t)read_column(event, COLUMN_TS);
    return ts >= selection->from && ts < selection->to &&
           selection_has_feedlet(
               selection, constants_feedlet(model->constants, read_column(event, COLUMN_THREAD)));
}

static void assert_scan_agrees(const struct model *model, const struct expression *expression,
                               struct selection selection)
{
    g_auto(Mistake) mistake = {0};
    g_autoptr(Filter) filter = filter_compile(expression->text, model->snapshot, &mistake);
    if (!filter)
        g_error("%s: %s", expression->text, mistake.message);
    selection.filter = filter;
    g_autoptr(Scan) scan = scan_new(model->snapshot, &selection);
    for (unsigned i = 0, place = 0; i < model->events->len; i++) {
        struct event event = event_at(model, i);
        if (event.row == 0) {
            scan_block(scan, event.ref);
            place = 0;
        }
        bool is_found = place < scan->rows.count && rows_at(&scan->rows, place) == event.row;
        place += is_found;
        if (is_found != (expression->passes[i] && is_selected(model, &selection, event)))
            g_error("%s: wrong for row %u of %s", expression->text, event.row,
                    event.ref->type->name);
    }
}

/* Sometimes a stretch of time, and sometimes also every other thread. */
static struct selection random_selection(const struct model *model, const GArray *some_feedlets)
{
    struct selection selection = SELECT_ALL;
    if (pick(model, 4) > 0)
        return selection;
    int64_t one = (int64_t)read_column(pick_event(model), COLUMN_TS);
    int64_t other = (int64_t)read_column(pick_event(model), COLUMN_TS);
    selection.from = MIN(one, other);
    selection.to = MAX(one, other);
    selection.feedlets = pick(model, 2) ? some_feedlets : NULL;
    return selection;
}

static struct model model_of(struct snapshot *snapshot)
{
    struct model model = {snapshot, constants_new(snapshot),
                          g_array_new(false, false, sizeof(struct event)),
                          g_rand_new_with_seed(SEED),
                          g_ptr_array_new_with_free_func((GDestroyNotify)expression_free)};
    for (unsigned i = 0; i < snapshot->block_count; i++)
        for (struct event event = {&snapshot->blocks[i], 0}; event.row < event.ref->block->rows;
             event.row++)
            g_array_append_val(model.events, event);
    return model;
}

static void model_clear(struct model *model)
{
    constants_free(model->constants);
    g_array_unref(model->events);
    g_rand_free(model->random);
    g_ptr_array_unref(model->tests);
}

typedef struct model Model;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Model, model_clear)

static void random_filters_agree_with_the_model(gconstpointer file)
{
    g_autoptr(TestTrace) trace = test_trace_open(test_source_path(file));
    g_auto(Model) model = model_of(trace->snapshot);
    g_autoptr(GArray) feedlets = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = 1; id <= trace->snapshot->feedlet_count; id += 2)
        g_array_append_val(feedlets, id);
    while (model.tests->len < TESTS_PER_TRACE) {
        struct expression *test =
            pick(&model, 6) ? random_comparison(&model) : random_match(&model);
        if (test) {
            assert_scan_agrees(&model, test, SELECT_ALL);
            g_ptr_array_add(model.tests, test);
        }
    }
    for (unsigned i = 0; i < FILTERS_PER_TRACE; i++) {
        g_autoptr(Expression) filter = random_filter(&model, 1 + i % DEEPEST_FILTER);
        assert_scan_agrees(&model, filter, random_selection(&model, feedlets));
    }
}

static void assert_cell_is_spelled(const struct model *model, struct event event, const char *field)
{
    g_autofree char *name = g_strconcat("+", field, NULL);
    struct value cell;
    g_assert_true(read_name(model, event, name, &cell));
    for (int is_excluded = 0; is_excluded < 2; is_excluded++) {
        g_autoptr(Expression) test = expression_new(
            model, filter_spell_value(field, model->constants, cell, is_excluded), 2);
        for (unsigned i = 0; i < model->events->len; i++) {
            struct value value;
            test->passes[i] = is_excluded != (read_name(model, event_at(model, i), name, &value) &&
                                              compares(model, value, &signs[0], cell));
        }
        assert_scan_agrees(model, test, SELECT_ALL);
    }
}

static void every_awkward_cell_is_spelled_exactly(void)
{
    g_autoptr(TestTrace) trace = test_trace_open(test_source_path("tests/fixtures/types.jfr"));
    g_auto(Model) model = model_of(trace->snapshot);
    for (unsigned i = 0; i < model.events->len; i++) {
        const struct layout *layout = event_at(&model, i).ref->layout;
        for (unsigned j = 0; j < layout->field_count; j++)
            assert_cell_is_spelled(&model, event_at(&model, i), layout->fields[j].name);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_data_func("/filter/random/orders", "sample/orders.jfr",
                         random_filters_agree_with_the_model);
    g_test_add_data_func("/filter/random/types", "tests/fixtures/types.jfr",
                         random_filters_agree_with_the_model);
    g_test_add_data_func("/filter/random/chunks", "tests/fixtures/chunks.jfr",
                         random_filters_agree_with_the_model);
    g_test_add_func("/filter/spelled-cells", every_awkward_cell_is_spelled_exactly);
    return g_test_run();
}
