/* The `frames` table, read from the stacks among the constants. */
#include "index/model/describe.h"
#include "index/sql/condition.h"

enum frame_column {
    FRAME_STACK_ID,
    FRAME_DEPTH,
    FRAME_CLASS,
    FRAME_METHOD,
    FRAME_LINE,
    FRAME_TYPE,
    FRAME_TRACE_ID,
    FRAME_JVM_ID,
    FRAME_COLUMNS
};

static const struct sql_column columns[FRAME_COLUMNS] = {
    [FRAME_STACK_ID] = {"stack_id", .type = SQL_INTEGER},
    [FRAME_DEPTH] = {"depth", SQL_INTEGER, .description = "0 is the leaf"},
    [FRAME_CLASS] = {"class", .type = SQL_TEXT},
    [FRAME_METHOD] = {"method", .type = SQL_TEXT},
    [FRAME_LINE] = {"line", .type = SQL_INTEGER},
    [FRAME_TYPE] = {"frame_type", SQL_TEXT, .description = "Interpreted, Inlined..."},
    [FRAME_TRACE_ID] = {"trace_id", .type = SQL_INTEGER},
    [FRAME_JVM_ID] = {"jvm_id", SQL_INTEGER, .description = "NULL if the trace holds several JVMs"},
};

const struct computed_table frames_table = {.name = "frames",
                                            .description = "The frames of every stack",
                                            .columns = columns,
                                            .column_count = FRAME_COLUMNS};

/* Which values a scan is given, in this order. */
enum {
    GIVEN_STACK = 1,
    GIVEN_DEPTH = 2
};

struct table {
    sqlite3_vtab base;
    struct sql_session *session;
};

struct table_cursor {
    sqlite3_vtab_cursor base;
    struct sql_session *session;
    bool walks_all_stacks;
    int64_t greatest_depth;
    uint64_t stack;
    GArray *frames; /* struct frame */
    unsigned depth;
};

static int table_connect(sqlite3 *database, void *binding, G_GNUC_UNUSED int count,
                         G_GNUC_UNUSED const char *const *arguments, sqlite3_vtab **base,
                         G_GNUC_UNUSED char **message)
{
    struct table *table = g_new0(struct table, 1);
    table->session = ((struct binding *)binding)->session;
    *base = &table->base;
    return binding_declare(binding, database);
}

static int table_disconnect(sqlite3_vtab *base)
{
    g_free(base);
    return SQLITE_OK;
}

static bool take_term(sqlite3_index_info *request, enum frame_column column, int argument)
{
    for (int i = 0; i < request->nConstraint; i++) {
        struct term term = {.comparison = request->aConstraint[i].op};
        if (request->aConstraint[i].usable && request->aConstraint[i].iColumn == (int)column &&
            (term_is_equality(&term) || (column == FRAME_DEPTH && term_is_upper_bound(&term)))) {
            request->aConstraintUsage[i].argvIndex = argument;
            return true;
        }
    }
    return false;
}

static int table_plan(G_GNUC_UNUSED sqlite3_vtab *base, sqlite3_index_info *request)
{
    bool has_stack = take_term(request, FRAME_STACK_ID, 1);
    bool has_depth = take_term(request, FRAME_DEPTH, 1 + has_stack);
    request->idxNum = (has_stack ? GIVEN_STACK : 0) | (has_depth ? GIVEN_DEPTH : 0);
    request->estimatedRows = (has_stack ? 1 : 100000000LL) * (has_depth ? 2 : 30);
    request->estimatedCost = (double)request->estimatedRows;
    return SQLITE_OK;
}

static int cursor_open(sqlite3_vtab *base, sqlite3_vtab_cursor **cursor_base)
{
    struct table_cursor *cursor = g_new0(struct table_cursor, 1);
    cursor->session = ((struct table *)base)->session;
    cursor->frames = g_array_new(false, false, sizeof(struct frame));
    *cursor_base = &cursor->base;
    return SQLITE_OK;
}

static int cursor_close(sqlite3_vtab_cursor *base)
{
    g_array_unref(((struct table_cursor *)base)->frames);
    g_free(base);
    return SQLITE_OK;
}

static void load_stack(struct table_cursor *cursor, uint64_t stack)
{
    struct constants *constants = cursor->session->constants;
    struct record frames;
    cursor->stack = stack;
    cursor->depth = 0;
    g_array_set_size(cursor->frames, 0);
    constants_trim(constants);
    if (stack_frames(constants, stack, &frames))
        for (struct frame frame; cursor->frames->len <= cursor->greatest_depth &&
                                 stack_next_frame(constants, &frames, &frame);)
            g_array_append_val(cursor->frames, frame);
}

static int cursor_is_done(sqlite3_vtab_cursor *base)
{
    const struct table_cursor *cursor = (struct table_cursor *)base;
    return cursor->depth >= cursor->frames->len;
}

static int cursor_next(sqlite3_vtab_cursor *base)
{
    struct table_cursor *cursor = (struct table_cursor *)base;
    cursor->depth++;
    while (cursor_is_done(base) && cursor->walks_all_stacks) {
        load_stack(cursor, constants_next(cursor->session->constants, SHAPE_STACK, cursor->stack));
        cursor->walks_all_stacks = cursor->stack != 0;
    }
    return SQLITE_OK;
}

static int64_t upper_bound(sqlite3_value *value)
{
    const struct term at_most = {.comparison = SQLITE_INDEX_CONSTRAINT_LE};
    return condition_make(&at_most, SQL_INTEGER, value).greatest;
}

static int cursor_start(sqlite3_vtab_cursor *base, int given, G_GNUC_UNUSED const char *plan_text,
                        int count, sqlite3_value **values)
{
    struct table_cursor *cursor = (struct table_cursor *)base;
    cursor->walks_all_stacks = !(given & GIVEN_STACK);
    cursor->greatest_depth = given & GIVEN_DEPTH ? upper_bound(values[count - 1]) : INT64_MAX;
    load_stack(cursor, given & GIVEN_STACK ? (uint64_t)upper_bound(values[0]) : 0);
    return cursor->walks_all_stacks ? cursor_next(base) : SQLITE_OK;
}

static struct sql_cell method_member(struct sql_session *session, struct value method,
                                     enum text_tag tag)
{
    struct text text;
    if (texts_recall(&session->texts, method.bits, tag, &text))
        return sql_text(text);
    struct value member =
        value_member(session->constants, method, tag == TAG_METHOD_CLASS ? "type" : "name");
    describe_value(session->constants, member, session->texts.draft);
    return sql_text(
        texts_remember(&session->texts, method.bits, tag, session->texts.draft->len > 0));
}

static struct sql_cell frame_cell(const struct table_cursor *cursor, enum frame_column column)
{
    struct sql_session *session = cursor->session;
    const struct frame *frame = &g_array_index(cursor->frames, struct frame, cursor->depth);
    const struct trace_view *trace =
        &session->subject.snapshot->traces[cursor->stack >> CONSTANT_ID_TRACE_SHIFT];
    switch (column) {
    case FRAME_STACK_ID:
        return sql_integer((int64_t)cursor->stack);
    case FRAME_DEPTH:
        return sql_integer(cursor->depth);
    case FRAME_CLASS:
        return method_member(session, frame->method, TAG_METHOD_CLASS);
    case FRAME_METHOD:
        return method_member(session, frame->method, TAG_METHOD_NAME);
    case FRAME_LINE:
        return frame->line >= 0 ? sql_integer(frame->line) : sql_null();
    case FRAME_TYPE:
        return session_cell(session, frame->type);
    case FRAME_TRACE_ID:
        return sql_integer(trace->index + 1);
    default:
        return trace_only_jvm(trace);
    }
}

static int cursor_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct table_cursor *cursor = (struct table_cursor *)base;
    session_return(cursor->session, context, frame_cell(cursor, (enum frame_column)column));
    return SQLITE_OK;
}

static int cursor_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    enum {
        MOST_FRAMES = 1 << 20
    };
    const struct table_cursor *cursor = (struct table_cursor *)base;
    *id = (sqlite3_int64)cursor->stack * MOST_FRAMES + cursor->depth;
    return SQLITE_OK;
}

const sqlite3_module frames_module = {
    .xConnect = table_connect,
    .xDisconnect = table_disconnect,
    .xBestIndex = table_plan,
    .xOpen = cursor_open,
    .xClose = cursor_close,
    .xFilter = cursor_start,
    .xNext = cursor_next,
    .xEof = cursor_is_done,
    .xColumn = cursor_column,
    .xRowid = cursor_row_id,
};
