/*
 * The filter language of docs/filters.md. Put a compiled filter in a selection, and scan_block()
 * applies it. It is counted by reference, holds nothing of the snapshot that it was checked
 * against, and may be used from any thread and with later snapshots.
 */
#pragma once

#include "index/mistake.h"
#include "index/model/constants.h"

struct filter;

/*
 * NULL, with `mistake` set, if the text is wrong or names what the snapshot lacks. Blank text
 * selects every event. Clock times are in the trace's own zone. Without a snapshot any name passes,
 * for a trace that may yet declare it.
 */
struct filter *filter_compile(const char *text, const struct snapshot *snapshot,
                              struct mistake *mistake);

/* The same, with clock times in `zone` unless that is NULL. */
struct filter *filter_compile_in_zone(const char *text, const struct snapshot *snapshot,
                                      GTimeZone *zone, struct mistake *mistake);

/* Checks all that can be checked without a trace. */
bool filter_is_well_formed(const char *text, struct mistake *mistake);

struct filter *filter_ref(const struct filter *filter);
void filter_unref(struct filter *filter);

const char *filter_text(const struct filter *filter);

/* A number from 1 that no other filter has had. */
uint32_t filter_serial(const struct filter *filter);

/*
 * Call after answering, as with workspace_check(): fails if a pattern passed its match limit, in
 * which case the answer is incomplete. A NULL filter passes.
 */
bool filter_check(const struct filter *filter, GError **error);

/*
 * Spells a test that selects exactly the events whose attribute `name` has this value, or with
 * `is_excluded` exactly the others. Free the result with g_free().
 */
char *filter_spell_value(const char *name, struct constants *constants, struct value value,
                         bool is_excluded);

/* The same for a cell that is known by its text, such as "type" or "thread". NULL text is null. */
char *filter_spell_text(const char *name, struct text text, bool is_excluded);

/* "text and term", with brackets where they are needed. `text` may be NULL or blank. */
char *filter_conjoin(const char *text, const char *term);

typedef struct filter Filter;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_unref)
