/*
 * The whole of the table that a view shows, worked out from the view's saved state with no screen.
 * Saving a table, `bookmark run` and --view into a pipe all come here, so they cannot differ.
 */
#pragma once

#include "index/query/selection.h"
#include "viewer/output/result.h"

struct tabulation {
    struct snapshot *snapshot;
    const struct selection *selection;
    GKeyFile *state; /* any key may be absent or hold anything */
    struct time_style time_style;
    bool shows_secrets, is_for_people;
    struct progress *progress;
    struct result *result;
    GPtrArray *warnings; /* takes strings; may be NULL */
};

/* The state's text for the key, unless it is absent or empty. Free it with g_free(). */
char *tabulation_text(const struct tabulation *table, const char *key, const char *otherwise);
bool tabulation_flag(const struct tabulation *table, const char *key);

void tabulate_column(const struct tabulation *table, const char *name, enum unit unit);

/* A whole table from one statement. */
bool tabulate_sql(const struct tabulation *table, const char *query, GError **error);

/* An integer if it is whole, and null for NaN. */
struct sql_cell number_cell(double number);
