#include "index/sql/report_functions.h"

#include "index/model/describe.h"
#include "index/model/meanings.h"
#include "index/sql/session.h"

#include <string.h>

typedef bool method_test(struct constants *constants, struct value method);

/* Gives a line for each of the first `most` methods that pass the test, or NULL if none does. */
static void return_methods(sqlite3_context *context, sqlite3_value *stack, method_test *test,
                           unsigned most)
{
    struct constants *constants = ((struct sql_session *)sqlite3_user_data(context))->constants;
    struct record frames;
    constants_trim(constants);
    if (!stack_frames(constants, (uint64_t)sqlite3_value_int64(stack), &frames))
        return;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (struct frame frame; most > 0 && stack_next_frame(constants, &frames, &frame);) {
        if (test && !test(constants, frame.method))
            continue;
        describe_method(constants, frame.method, true, lines);
        g_string_append_c(lines, '\n');
        most--;
    }
    if (lines->len > 0)
        sqlite3_result_text64(context, lines->str, lines->len - 1, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static bool is_not_constructor(struct constants *constants, struct value method)
{
    g_autoptr(GString) name = g_string_new(NULL);
    describe_value(constants, value_member(constants, method, "name"), name);
    return strcmp(name->str, "<init>") != 0 && !is_throwable_tracer(name->str);
}

/* The boot loader is the one that is not an object of some class. */
static bool is_not_from_boot_loader(struct constants *constants, struct value method)
{
    struct value class = value_member(constants, method, "type");
    struct value loader = value_member(constants, class, "classLoader");
    return !value_is_null(value_member(constants, loader, "type"));
}

static void stack_methods(sqlite3_context *context, G_GNUC_UNUSED int count,
                          sqlite3_value **arguments)
{
    return_methods(context, arguments[0], NULL, UINT_MAX);
}

static void constructing_method(sqlite3_context *context, G_GNUC_UNUSED int count,
                                sqlite3_value **arguments)
{
    return_methods(context, arguments[0], is_not_constructor, 1);
}

static void non_boot_method(sqlite3_context *context, G_GNUC_UNUSED int count,
                            sqlite3_value **arguments)
{
    return_methods(context, arguments[0], is_not_from_boot_loader, 1);
}

/* Unlike a join with event_types, this does not make a query need every type's events. */
static void type_label(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    const struct sql_session *session = sqlite3_user_data(context);
    const char *name = (const char *)sqlite3_value_text(arguments[0]);
    const struct event_type *type = name ? snapshot_type(session->subject.snapshot, name) : NULL;
    sqlite3_result_text(context, type && type->label ? type->label : name, -1, SQLITE_TRANSIENT);
}

/* The state of earliest(value, ts) and latest(value, ts). */
struct extreme {
    sqlite3_value *value;
    int64_t ts;
};

static void keep_extreme(sqlite3_context *context, sqlite3_value **arguments, bool wants_latest)
{
    struct extreme *kept = sqlite3_aggregate_context(context, sizeof *kept);
    int64_t ts = sqlite3_value_int64(arguments[1]);
    if (!kept || sqlite3_value_type(arguments[1]) == SQLITE_NULL ||
        (kept->value && (ts >= kept->ts) != wants_latest))
        return;
    sqlite3_value_free(kept->value);
    *kept = (struct extreme){sqlite3_value_dup(arguments[0]), ts};
}

static void keep_earliest(sqlite3_context *context, G_GNUC_UNUSED int count,
                          sqlite3_value **arguments)
{
    keep_extreme(context, arguments, false);
}

static void keep_latest(sqlite3_context *context, G_GNUC_UNUSED int count,
                        sqlite3_value **arguments)
{
    keep_extreme(context, arguments, true);
}

static void finish_extreme(sqlite3_context *context)
{
    struct extreme *kept = sqlite3_aggregate_context(context, 0);
    if (!kept || !kept->value)
        return;
    sqlite3_result_value(context, kept->value);
    sqlite3_value_free(kept->value);
}

const struct sql_function report_functions[] = {
    {"type_label", 1, type_label, NULL},
    {"stack_methods", 1, stack_methods, NULL},
    {"non_boot_method", 1, non_boot_method, NULL},
    {"constructing_method", 1, constructing_method, NULL},
    {"earliest", 2, keep_earliest, finish_extreme},
    {"latest", 2, keep_latest, finish_extreme},
    {0},
};
