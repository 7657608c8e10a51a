/* What the files of the Query view share. */
#pragma once

#include "index/sql/complete.h"
#include "viewer/screen/app.h"
#include "viewer/screen/views/query/rows.h"
#include "viewer/screen/widgets/editor.h"
#include "viewer/screen/widgets/list.h"
#include "viewer/user/history.h"

struct query_view {
    struct view view;
    struct editor editor;
    bool is_browsing;       /* keys go to the rows rather than to the editor */
    struct mistake mistake; /* in the editor's text */
    char *suggestions;      /* what Tab could make of the word that is being typed */
    struct typed_history history;

    struct question question;
    struct slot rows; /* struct query_rows */
    bool was_cancelled;
    unsigned snapshot_number; /* at the latest request */
    bool is_paging;           /* the latest job was for more rows of the same answer */
    struct list list;
    bool wants_last_row;
    unsigned column, first_column;

    struct snapshot *schema_snapshot;
    struct sql_session *schema;
};

/* The latest answer, or NULL. */
static inline const struct query_rows *query_answer(const struct query_view *query)
{
    return (const struct query_rows *)query->rows.answer;
}

/* A form shows its one row as a line for each column. */
static inline int64_t query_line_count(const struct query_rows *rows)
{
    return rows->is_form ? rows->columns->len : query_rows_count(rows);
}

/* Sets up the editor and the history, once. */
void query_prepare(struct query_view *query);

/* For looking names up on the screen's thread. */
struct sql_session *query_schema(struct query_view *query, const struct app *app);

/* Either may be NULL. */
void query_ask(struct query_view *query, const char *sql, const char *report);

/* Replaces those bytes of the editor's text, and gives the editor the keys. */
void query_edit(struct query_view *query, size_t start, size_t end, const char *text);

/* Runs the editor's text, unless it has a mistake. */
void query_submit(struct query_view *query, struct app *app);

bool query_key(struct view *view, struct app *app, gunichar key);
void query_draw(struct view *view, const struct app *app, struct canvas canvas);

/* How many rows of the result fit. */
int query_page_height(const struct query_view *query, const struct app *app);

void query_pick_report(struct query_view *query, struct app *app);
void query_pick_table(struct query_view *query, struct app *app);
void query_pick_history(struct query_view *query, struct app *app);
void query_pick_completion(struct query_view *query, struct app *app,
                           const struct sql_completion *completion);
