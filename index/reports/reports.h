/* Named queries: the .sql files of this folder, and the user's own. See docs/reports.md. */
#pragma once

#include "index/sql/sql.h"

struct report {
    char *name, *title;
    char *text;           /* the whole file, which is also a valid query */
    char *path;           /* NULL if it is built in */
    bool is_form;         /* a row, usually the only one, reads best as a line per column */
    unsigned top_rows;    /* how many rows people want at first; 0 for all. Machines get all. */
    GArray *column_notes; /* struct column_note */
    char *remedy;         /* what else it takes to record its events; may be NULL */
};

/*
 * The user's report of that name, or else the built-in one, with its rows in `order`. On a miss it
 * fails with TINE_ERROR_USAGE and the nearest name.
 */
struct report *report_load(const char *name, struct sql_order order, GError **error);
void report_free(struct report *report);

/* What the header says of one column. */
struct column_note {
    char *column;
    enum unit unit;
    bool is_flag, is_secret;
    char *named_by; /* the column that holds a secret's name; may be NULL */
};

struct report_list {
    GPtrArray *reports;  /* struct report, by name. A user's replaces a built-in one. */
    GPtrArray *problems; /* "PATH: line 2: ..." for each of the user's files that was left out */
};

struct report_list *report_list_load(void);
void report_list_free(struct report_list *list);

/*
 * For workspace_options.needed_types; covers report_explain_empty() too. NULL for all. Whole types
 * are counted without being read, so it matters whether the selection will take parts of them.
 */
struct type_mask *report_needed_types(const struct report *report, bool selects_within_types);

struct report_run {
    struct sql_session *session;
    struct sql_statement *statement; /* read it with sql_step(); its columns have their units */
};

/* Borrows as sql_open() does. Credentials are masked unless `show_secrets`. */
struct report_run *report_start(const struct report *report, const struct snapshot *snapshot,
                                const struct selection *selection, bool show_secrets,
                                struct progress *progress, GError **error);
void report_run_free(struct report_run *run);

/*
 * Why there were no rows, in whole sentences on one line: nothing happened, it is outside the
 * selection, or it was not being recorded and how to record it. It may quote the trace.
 */
char *report_explain_empty(const struct report *report, const struct snapshot *snapshot,
                           const struct selection *selection);

typedef struct report Report;
typedef struct report_list ReportList;
typedef struct report_run ReportRun;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportList, report_list_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportRun, report_run_free)
