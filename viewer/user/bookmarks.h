/* The user's saved questions, one file each; see docs/bookmarks.md. Nothing is cached. */
#pragma once

#include "parser/error.h"

/* A view's state is saved as keys of this group, for going back and for bookmarks. */
#define VIEW_STATE "view"

#define BOOKMARK_SUFFIX ".bookmark"

/* Any but the name can be NULL. */
enum bookmark_key {
    BOOKMARK_NAME,
    BOOKMARK_NOTE,
    BOOKMARK_FILTER,
    BOOKMARK_EVENTS, /* these three as their options take them */
    BOOKMARK_FROM,
    BOOKMARK_TO,
    BOOKMARK_VIEW,
    BOOKMARK_SQL,
    BOOKMARK_KEYS
};

extern const char *const bookmark_key_names[BOOKMARK_KEYS];

struct bookmark {
    char *values[BOOKMARK_KEYS];
    GKeyFile *view_state; /* what the view needs to look the same again */
    char *path;           /* where it was read from, or NULL */
};

struct bookmark *bookmark_new(const char *name);
void bookmark_free(struct bookmark *bookmark);

/* Copies the value without its outer spaces. A blank one counts as NULL. */
void bookmark_set(struct bookmark *bookmark, enum bookmark_key key, const char *value);

/* The name of the view that shows it, whether or not it names one. */
const char *bookmark_view(const struct bookmark *bookmark);

/* Copies what a view saved, but for its cursor, which means nothing in another trace. */
void bookmark_take_view_state(struct bookmark *bookmark, GKeyFile *state);

/* The state for its view to restore. */
GKeyFile *bookmark_view_state(const struct bookmark *bookmark);

/* One line that says what it is for and what it asks. */
char *bookmark_summary(const struct bookmark *bookmark);

struct bookmark *bookmark_read(const char *path, GError **error);

/* All that can be read, by name. Adds a message to `problems`, unless NULL, for each other file. */
GPtrArray *bookmarks_list(GPtrArray *problems);

/* The error gives the nearest name, or why the file that should hold it cannot be read. */
struct bookmark *bookmark_find(const char *name, GError **error);

enum saving {
    SAVING_DONE,
    SAVING_NAME_TAKEN, /* nothing was changed: ask the user, then try again with `may_replace` */
    SAVING_FAILED
};

/* A file that cannot be read is never replaced. One that can keeps its comments and other keys. */
enum saving bookmark_save(const struct bookmark *bookmark, bool may_replace, GError **error);

/* Both take a bookmark that was read. A name that is in use is an error. */
bool bookmark_rename(const struct bookmark *bookmark, const char *name, GError **error);
bool bookmark_remove(const struct bookmark *bookmark, GError **error);

typedef struct bookmark Bookmark;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bookmark, bookmark_free)
