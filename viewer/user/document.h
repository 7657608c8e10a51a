/*
 * The plain text in which users' data is kept: "key: value" lines, where indented lines continue a
 * value. Nothing is escaped, so patterns and SQL read as they were typed. Comments and keys that
 * this version does not know survive an edit. The first key names the kind and the format version.
 */
#pragma once

#include "parser/error.h"

struct document_entry {
    char *key; /* NULL for a comment */
    char *value;
};

/* A document is a GArray of struct document_entry. */
GArray *document_new(const char *kind);

/* Fails, naming the file and the line, unless it is of this kind and a version that is known. */
GArray *document_read(const char *path, const char *kind, GError **error);

/* Replaces the file in one step. */
bool document_write(const GArray *document, const char *path, GError **error);

static inline struct document_entry *document_entry(const GArray *document, unsigned place)
{
    return &g_array_index(document, struct document_entry, place);
}

/* NULL if the key is absent or has no value. */
const char *document_get(const GArray *document, const char *key);

/* A NULL value removes the key. */
void document_set(GArray *document, const char *key, const char *value);
void document_add(GArray *document, const char *key, const char *value);

/* The lines of a small UTF-8 file, whatever their ends, and without a byte-order mark. */
char **read_user_lines(const char *path, GError **error);

/* $XDG_DATA_HOME/tine/NAME, which may not exist yet. */
char *user_folder(const char *name);

/* Makes the folder, and keeps other runs of the program from changing it until it is unlocked. */
struct folder_lock *folder_lock(const char *folder, GError **error);
void folder_unlock(struct folder_lock *lock);

typedef struct folder_lock FolderLock;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FolderLock, folder_unlock)
