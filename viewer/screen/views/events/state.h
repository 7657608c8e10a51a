/* What the parts of the Events view share. */
#pragma once

#include "index/table/groups.h"
#include "index/table/pages.h"
#include "viewer/screen/app.h"
#include "viewer/screen/widgets/list.h"

/* Which part has the cursor. */
enum pane {
    PANE_TYPES,
    PANE_TABLE,
    PANE_DETAILS
};

/* The table over one snapshot and focus. Jobs share it by reference, and with it what it learns. */
struct slice {
    struct snapshot *snapshot;
    struct focus focus;
    struct table *table;
};

/* Names an event in a way that outlasts a snapshot. */
struct spot {
    bool is_set;
    int64_t ts;
    int64_t event_id; /* 0 for whichever is nearest */
};

struct types_pane {
    struct slot slot;
    struct list list;
    bool is_by_name;
};

struct rows_pane {
    struct slot slot;
    struct list list; /* in positions of the whole table */
    unsigned column, first_column;
    char *sort; /* NULL for time */
    bool is_descending;
    GHashTable *chosen_columns; /* GStrv by type name, where they are not the default */
    struct spot spot;           /* where the cursor is, or should go */
    bool is_current;            /* whether the slot's answer is to its latest question */
    int *widths;                /* the most that each column has needed */
};

struct groups_pane {
    struct slot slot;
    struct list list;
    char *column;  /* NULL unless the table is grouped */
    char *measure; /* NULL for dur */
    enum figure cursor, sort;
    bool is_rising;
    unsigned first_column;
};

struct details_pane {
    struct slot slot;
    struct list list;
};

struct events {
    struct view view;
    enum pane pane;
    char *type;       /* NULL for all */
    unsigned edition; /* goes up when the rows must be looked for again */
    struct slot slice_question;
    struct slice *slice;
    struct slot explanation; /* of why the table is empty */
    struct types_pane types;
    struct rows_pane rows;
    struct groups_pane groups;
    struct details_pane details;
};

/* Follows the app's snapshot and focus. */
void slice_update(struct events *events, struct app *app);
void slice_unref(struct slice *slice);

/* The first member of each of this view's jobs. */
struct slice_job {
    struct job job;
    struct slice *slice;
    const struct event_type *type; /* NULL for all */
};

void slice_job_ask(struct slice_job *job, const struct job_ops *ops, struct slot *slot,
                   const struct events *events, struct app *app);
void slice_job_clear(struct job *job);

/* NULL for all types, and for a type that the snapshot lacks. */
const struct event_type *events_type(const struct events *events, const struct snapshot *snapshot);

/* Goes to the top of another type's table, keeping what applies to any type. */
void events_set_type(struct events *events, const char *type);

/* Remembers this place, and groups the table; NULL shows its events again. */
void events_group_by(struct events *events, struct app *app, const char *column);

/* "jdk.ThreadPark" or "All events". */
const char *events_type_title(const struct events *events);

static inline const char *events_measure(const struct events *events)
{
    return events->groups.measure ? events->groups.measure : "dur";
}

/* `*text` may be NULL, and so may `value`. */
void replace_text(char **text, const char *value);
