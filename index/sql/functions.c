#include "index/sql/functions.h"

#include "index/filter/pattern.h"
#include "index/model/describe.h"
#include "index/sql/session.h"

static void return_match(sqlite3_context *context, const struct pattern *pattern,
                         sqlite3_value *subject)
{
    g_autoptr(GError) error = NULL;
    const char *text = (const char *)sqlite3_value_text(subject);
    enum match match =
        pattern_match(pattern, text ?: "", (size_t)sqlite3_value_bytes(subject), &error);
    if (match == MATCH_FAILED)
        sqlite3_result_error(context, error->message, -1);
    else
        sqlite3_result_int(context, match == MATCH_YES);
}

static void regexp(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL ||
        sqlite3_value_type(arguments[1]) == SQLITE_NULL)
        return;
    struct pattern *pattern = sqlite3_get_auxdata(context, 0);
    if (pattern) {
        return_match(context, pattern, arguments[1]);
        return;
    }
    g_autoptr(GError) error = NULL;
    const char *source = (const char *)sqlite3_value_text(arguments[0]);
    pattern = pattern_compile(source ?: "", PATTERN_REGULAR, NULL, &error);
    if (!pattern) {
        g_prefix_error(&error, "REGEXP '%s': ", source);
        sqlite3_result_error(context, error->message, -1);
        return;
    }
    return_match(context, pattern, arguments[1]);
    sqlite3_set_auxdata(context, 0, pattern, (void (*)(void *))pattern_free);
}

/* Appends what the tag stands for. False if the stack has no such frame. */
static bool describe_stack(struct constants *constants, uint64_t stack, uint32_t tag, GString *out)
{
    bool skips_platform = tag == TAG_APP_FRAME || tag == TAG_APP_METHOD;
    uint32_t most = tag < TAG_STACK_TEXT ? 1 : tag - TAG_STACK_TEXT;
    uint32_t count = 0;
    struct record frames;
    if (!stack_frames(constants, stack, &frames))
        return false;
    for (struct frame frame; count < most && stack_next_frame(constants, &frames, &frame);) {
        if (skips_platform && !method_is_application(constants, frame.method))
            continue;
        if (count++ > 0)
            g_string_append_c(out, '\n');
        if (tag == TAG_TOP_METHOD || tag == TAG_APP_METHOD)
            describe_method(constants, frame.method, true, out);
        else
            describe_frame(constants, &frame, out);
    }
    return count > 0 || most == 0;
}

static void return_stack(sqlite3_context *context, sqlite3_value *argument, uint32_t tag)
{
    struct sql_session *session = sqlite3_user_data(context);
    int type = sqlite3_value_numeric_type(argument);
    if (type != SQLITE_INTEGER) {
        if (type != SQLITE_NULL)
            sqlite3_result_error(context, "a stack function takes a stack_id", -1);
        return;
    }
    uint64_t stack = (uint64_t)sqlite3_value_int64(argument);
    struct text text;
    if (!texts_recall(&session->texts, stack, tag, &text)) {
        constants_trim(session->constants);
        bool exists = describe_stack(session->constants, stack, tag, session->texts.draft);
        text = texts_remember(&session->texts, stack, tag, exists);
    }
    session_return(session, context, sql_text(text));
}

static void stack_text(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    int64_t depth = count > 1 && sqlite3_value_type(arguments[1]) != SQLITE_NULL
                        ? sqlite3_value_int64(arguments[1])
                        : INT32_MAX;
    return_stack(context, arguments[0], TAG_STACK_TEXT + (uint32_t)CLAMP(depth, 0, INT32_MAX));
}

static void top_frame(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    return_stack(context, arguments[0], TAG_TOP_FRAME);
}

static void app_frame(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    return_stack(context, arguments[0], TAG_APP_FRAME);
}

static void top_method(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    return_stack(context, arguments[0], TAG_TOP_METHOD);
}

static void app_method(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    return_stack(context, arguments[0], TAG_APP_METHOD);
}

const struct sql_function sql_functions[] = {
    {"regexp", 2, .call = regexp},         {"stack_text", 1, .call = stack_text},
    {"stack_text", 2, .call = stack_text}, {"top_frame", 1, .call = top_frame},
    {"app_frame", 1, .call = app_frame},   {"top_method", 1, .call = top_method},
    {"app_method", 1, .call = app_method}, {0},
};

bool sql_function_is_refused(const char *name)
{
    return g_ascii_strcasecmp(name, "load_extension") == 0 ||
           g_ascii_strcasecmp(name, "fts3_tokenizer") == 0;
}
