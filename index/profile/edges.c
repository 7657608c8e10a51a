#include "index/profile/edges.h"

#include "index/mistake.h"
#include "index/model/describe.h"
#include "index/sql/sql.h"

#include <string.h>

/* Overloads are one method, as in a profile. A .dc file is preferred to a printed graph. */
#define EDGES                                                                            \
    "WITH edges AS (SELECT substr(caller, 1, instr(caller || '(', '(') - 1) AS caller, " \
    "substr(callee, 1, instr(callee || '(', '(') - 1) AS callee, bci, weight "           \
    "FROM call_edges WHERE source = (SELECT max(source) FROM call_edges)) "

struct edge_query {
    struct sql_session *session;
    struct sql_statement *statement;
    struct frame_book *book;
};

static struct edge_query edge_query_open(const char *text, const struct snapshot *snapshot,
                                         struct frame_book *book, struct progress *progress)
{
    static const struct selection all = {.from = INT64_MIN, .to = INT64_MAX};
    struct edge_query query = {.session = sql_open(snapshot, &all, NULL, progress), .book = book};
    struct mistake mistake = {0};
    query.statement = sql_prepare(query.session, text, &mistake);
    mistake_clear(&mistake);
    return query;
}

static void edge_query_close(struct edge_query *query)
{
    g_clear_pointer(&query->statement, sql_statement_free);
    sql_close(query->session);
}

typedef struct edge_query EdgeQuery;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EdgeQuery, edge_query_close)

static bool edge_query_next(const struct edge_query *query)
{
    return query->statement && sql_step(query->statement, NULL) == SQL_ROW;
}

static uint32_t method_called(struct frame_book *book, const char *name)
{
    const char *dot = strrchr(name, '.');
    bool is_application = name_is_application((struct text){name, strlen(name)});
    return frame_book_method(book, is_application ? FRAME_OF_APPLICATION : FRAME_OF_PLATFORM, name,
                             dot ? (size_t)(dot - name) : 0);
}

static uint32_t method_in(const struct edge_query *query, unsigned column)
{
    struct sql_cell cell = sql_cell(query->statement, column);
    g_autofree char *name =
        cell.type == SQL_TEXT ? g_strndup(cell.text.bytes, cell.text.length) : g_strdup("?");
    return method_called(query->book, name);
}

bool edges_exist(const struct snapshot *snapshot)
{
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        if (type->meaning->role == ROLE_CALL_EDGE && type->count > 0)
            return true;
    }
    return false;
}

GArray *edges_methods(const struct snapshot *snapshot, struct frame_book *book,
                      struct progress *progress)
{
    g_auto(EdgeQuery) query = edge_query_open(
        EDGES "SELECT callee, total(weight) FROM edges GROUP BY 1 ORDER BY 2 DESC, 1", snapshot,
        book, progress);
    GArray *methods = g_array_new(false, false, sizeof(struct method_weight));
    while (edge_query_next(&query)) {
        struct method_sum sum = {.weight = sql_cell(query.statement, 1).real};
        struct method_weight method = {method_in(&query, 0), sum, sum};
        g_array_append_val(methods, method);
    }
    return methods;
}

struct calls *edges_calls(const struct snapshot *snapshot, struct frame_book *book,
                          const char *method, struct progress *progress)
{
    g_auto(EdgeQuery) query =
        edge_query_open(EDGES "SELECT caller, callee, coalesce(bci, -1), total(weight) FROM edges "
                              "GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3",
                        snapshot, book, progress);
    uint32_t subject = method_called(book, method);
    struct calls *calls = calls_new();
    calls->is_recorded = true;
    while (edge_query_next(&query)) {
        struct call from = {method_in(&query, 0), (int32_t)sql_cell(query.statement, 2).integer,
                            sql_cell(query.statement, 3).real};
        struct call to = {method_in(&query, 1), from.place, from.weight};
        if (to.method == subject) {
            g_array_append_val(calls->callers, from);
            calls->total += from.weight;
        }
        if (from.method == subject)
            g_array_append_val(calls->callees, to);
    }
    return calls;
}
