/* One index file: an SQLite database of catalog rows and blobs. Blobs may be used by any thread. */
#pragma once

#include "parser/error.h"

#include <sqlite3.h>
#include <stdint.h>

struct store {
    sqlite3 *database;
    GMutex lock;
    sqlite3_stmt *put_blob, *get_checksum, *drop_blobs, *find_pack;
    uint32_t blob_count;
    uint64_t written_bytes;     /* of all blobs ever put */
    int64_t checksum;           /* of the catalog, once it is sealed */
    struct store *_Atomic twin; /* another connection to the file, or NULL */
    int is_damaged;             /* atomic; set when a blob cannot be read back */
};

/*
 * Starts an index in the empty file at `path`, or in a scratch file if that is NULL. It can be read
 * while it is written. `trace_bytes` is a hint, 0 if unknown.
 */
struct store *store_create(const char *path, uint64_t trace_bytes, GError **error);

/* Whether it has had to leave the file at its `path`, for want of room. It works as before. */
bool store_has_moved(struct store *store);

/* Seals the file as the index of the trace with this path and fingerprint. */
bool store_finish(struct store *store, const char *trace, const char *fingerprint, GError **error);

/* NULL unless the file is a whole index, of this version, for this fingerprint. */
struct store *store_open(const char *path, const char *fingerprint);
void store_close(struct store *store);

/* Lets one more thread read a sealed store's blobs at a time, if it is still the file at `path`. */
void store_add_twin(struct store *store, const char *path, const char *fingerprint);

/* The path of the trace that the file was sealed for; NULL if it does not say. */
char *store_read_trace(const char *path);

/* NULL, which fails when it is stepped, if the statement cannot be made. */
sqlite3_stmt *store_prepare(struct store *store, const char *text);

/* Ids are reserved first, so that blocks can name a blob that is still being filled. */
uint32_t store_reserve_blob(struct store *store);
bool store_put_blob(struct store *store, uint32_t id, const uint8_t *bytes, size_t size,
                    GError **error);

/* Later blobs take their room. The range includes both ends. */
void store_drop_blobs(struct store *store, uint32_t first, uint32_t last);

/* Reads from the file, with slack for a cursor after the end. NULL if it is damaged. */
GBytes *store_read_blob(struct store *store, uint32_t id);

/* A pack is a blob that has a name. Read it while no other thread uses the store; NULL if there is
 * none. */
bool store_put_pack(struct store *store, const char *name, const GByteArray *bytes);
GBytes *store_read_pack(struct store *store, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)
