#include "index/store/store.h"

#include "index/store/scratch_files.h"
#include "parser/cursor.h"
#include "parser/scratch.h"

#include <xxhash.h>

enum {
    /* Raise with any change to the schema, to what blobs hold or to what a reader yields. */
    STORE_VERSION = 16,
    SMALL_TRACE_BYTES = 16 << 20,
    SMALL_PAGE_BYTES = 1024,
    LARGE_PAGE_BYTES = 32768
};

/* Every other table is the catalog's, which makes them as it is saved. */
static const char schema[] = "CREATE TABLE seal(trace, fingerprint, checksum);"
                             "CREATE TABLE packs(name, blob);"
                             "CREATE TABLE blobs(id INTEGER PRIMARY KEY, checksum, bytes);";

static bool store_fail(struct store *store, GError **error)
{
    bool is_full = sqlite3_errcode(store->database) == SQLITE_FULL;
    return fail(error, TINE_ERROR_FAILED, "cannot write the index: %s",
                is_full ? SCRATCH_REFUSAL : sqlite3_errmsg(store->database));
}

static bool execute(struct store *store, const char *statements)
{
    return sqlite3_exec(store->database, statements, NULL, NULL, NULL) == SQLITE_OK;
}

sqlite3_stmt *store_prepare(struct store *store, const char *text)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(store->database, text, -1, &statement, NULL);
    return statement;
}

static bool prepare(struct store *store, const char *text, sqlite3_stmt **statement)
{
    return (*statement = store_prepare(store, text)) != NULL;
}

/* A file is private to its writer and then never changes, so SQLite need not lock it. */
static bool connect(struct store *store, const char *path, int flags)
{
    g_mutex_init(&store->lock);
    scratch_files_install();
    const char *vfs = flags & SQLITE_OPEN_READONLY ? "unix-none" : DRAFT_VFS;
    return sqlite3_open_v2(path, &store->database, flags | SQLITE_OPEN_NOMUTEX, vfs) == SQLITE_OK;
}

static bool prepare_reading(struct store *store)
{
    return prepare(store, "SELECT checksum FROM blobs WHERE id = ?", &store->get_checksum) &&
           prepare(store, "SELECT blob FROM packs WHERE name = ?", &store->find_pack);
}

struct store *store_create(const char *path, uint64_t trace_bytes, GError **error)
{
    struct store *store = g_new0(struct store, 1);
    bool is_small = trace_bytes > 0 && trace_bytes < SMALL_TRACE_BYTES;
    g_autofree char *settings =
        g_strdup_printf("PRAGMA page_size = %d; PRAGMA journal_mode = OFF;"
                        "PRAGMA synchronous = OFF; PRAGMA cache_size = 16;"
                        "PRAGMA secure_delete = OFF;"
                        "BEGIN; PRAGMA user_version = %d",
                        is_small ? SMALL_PAGE_BYTES : LARGE_PAGE_BYTES, STORE_VERSION);
    if (connect(store, path ? path : "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE) &&
        execute(store, settings) && execute(store, schema) && prepare_reading(store) &&
        prepare(store, "INSERT INTO blobs VALUES (?, ?, ?)", &store->put_blob) &&
        prepare(store, "DELETE FROM blobs WHERE id BETWEEN ? AND ?", &store->drop_blobs))
        return store;
    store_fail(store, error);
    store_close(store);
    return NULL;
}

static uint64_t hash_row(sqlite3_stmt *row, uint64_t hash)
{
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        int type = sqlite3_column_type(row, i);
        int64_t number = type == SQLITE_INTEGER ? sqlite3_column_int64(row, i) : 0;
        const void *bytes = type == SQLITE_INTEGER ? &number : sqlite3_column_blob(row, i);
        size_t size = type == SQLITE_INTEGER ? sizeof number : (size_t)sqlite3_column_bytes(row, i);
        hash = XXH3_64bits_withSeed(bytes, size, hash + (uint64_t)type);
    }
    return hash;
}

/* With this checked, whoever loads the catalog may trust it. Blobs are checked as they are read. */
static int64_t catalog_checksum(struct store *store)
{
    uint64_t hash = 0;
    g_autoptr(sqlite3_stmt) tables =
        store_prepare(store, "SELECT format('SELECT * FROM \"%w\"', name), sql FROM sqlite_schema"
                             " WHERE name NOT IN ('seal', 'blobs')");
    while (sqlite3_step(tables) == SQLITE_ROW) {
        g_autoptr(sqlite3_stmt) rows =
            store_prepare(store, (const char *)sqlite3_column_text(tables, 0));
        while (sqlite3_step(rows) == SQLITE_ROW)
            hash = hash_row(rows, hash);
        hash = hash_row(tables, hash);
    }
    return (int64_t)hash;
}

bool store_has_moved(struct store *store)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    return scratch_files_has_moved(store->database);
}

bool store_finish(struct store *store, const char *trace, const char *fingerprint, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    g_autoptr(sqlite3_stmt) seal = store_prepare(store, "INSERT INTO seal VALUES (?, ?, ?)");
    sqlite3_bind_text(seal, 1, trace, -1, SQLITE_STATIC);
    sqlite3_bind_text(seal, 2, fingerprint, -1, SQLITE_STATIC);
    store->checksum = catalog_checksum(store);
    sqlite3_bind_int64(seal, 3, store->checksum);
    return (sqlite3_step(seal) == SQLITE_DONE && execute(store, "COMMIT")) ||
           store_fail(store, error);
}

/* Gives the checksum that the catalog had. */
static bool is_sealed_for(struct store *store, const char *fingerprint, int64_t *checksum)
{
    g_autoptr(sqlite3_stmt) seal =
        store_prepare(store, "SELECT checksum FROM seal, pragma_user_version"
                             " WHERE fingerprint = ? AND user_version = ?");
    sqlite3_bind_text(seal, 1, fingerprint, -1, SQLITE_STATIC);
    sqlite3_bind_int(seal, 2, STORE_VERSION);
    if (sqlite3_step(seal) != SQLITE_ROW)
        return false;
    *checksum = sqlite3_column_int64(seal, 0);
    return true;
}

static struct store *open_sealed(const char *path, const char *fingerprint)
{
    struct store *store = g_new0(struct store, 1);
    if (!connect(store, path, SQLITE_OPEN_READONLY) ||
        !execute(store, "PRAGMA cache_size = 8; BEGIN") ||
        !is_sealed_for(store, fingerprint, &store->checksum) || !prepare_reading(store))
        g_clear_pointer(&store, store_close);
    return store;
}

struct store *store_open(const char *path, const char *fingerprint)
{
    struct store *store = open_sealed(path, fingerprint);
    if (store && store->checksum != catalog_checksum(store))
        g_clear_pointer(&store, store_close);
    return store;
}

void store_add_twin(struct store *store, const char *path, const char *fingerprint)
{
    struct store *twin = open_sealed(path, fingerprint);
    if (twin && twin->checksum == store->checksum) {
        twin->twin = store->twin;
        store->twin = twin;
    } else if (twin) {
        store_close(twin);
    }
}

char *store_read_trace(const char *path)
{
    struct store *store = g_new0(struct store, 1);
    sqlite3_stmt *seal = NULL;
    char *trace = NULL;
    if (connect(store, path, SQLITE_OPEN_READONLY) &&
        prepare(store, "SELECT trace FROM seal", &seal) && sqlite3_step(seal) == SQLITE_ROW)
        trace = g_strdup((const char *)sqlite3_column_text(seal, 0));
    sqlite3_finalize(seal);
    store_close(store);
    return trace;
}

void store_close(struct store *store)
{
    if (store->twin)
        store_close(store->twin);
    sqlite3_finalize(store->put_blob);
    sqlite3_finalize(store->get_checksum);
    sqlite3_finalize(store->drop_blobs);
    sqlite3_finalize(store->find_pack);
    sqlite3_close(store->database);
    g_mutex_clear(&store->lock);
    g_free(store);
}

uint32_t store_reserve_blob(struct store *store)
{
    return ++store->blob_count;
}

bool store_put_blob(struct store *store, uint32_t id, const uint8_t *bytes, size_t size,
                    GError **error)
{
    int64_t checksum = (int64_t)XXH3_64bits_withSeed(bytes, size, id);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    sqlite3_bind_int64(store->put_blob, 1, id);
    sqlite3_bind_int64(store->put_blob, 2, checksum);
    sqlite3_bind_blob64(store->put_blob, 3, bytes, size, SQLITE_STATIC);
    bool is_written = sqlite3_step(store->put_blob) == SQLITE_DONE || store_fail(store, error);
    sqlite3_reset(store->put_blob);
    store->written_bytes += size;
    return is_written;
}

void store_drop_blobs(struct store *store, uint32_t first, uint32_t last)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    sqlite3_bind_int64(store->drop_blobs, 1, first);
    sqlite3_bind_int64(store->drop_blobs, 2, last);
    sqlite3_step(store->drop_blobs);
    sqlite3_reset(store->drop_blobs);
}

/* A query would copy the bytes once more, and other readers wait meanwhile. */
static GBytes *copy_blob(struct store *store, uint32_t id)
{
    sqlite3_blob *blob = NULL;
    sqlite3_blob_open(store->database, "main", "blobs", "bytes", id, false, &blob);
    int size = sqlite3_blob_bytes(blob);
    g_autofree uint8_t *bytes = g_malloc((size_t)size + CURSOR_SLACK);
    memset(bytes + size, 0, CURSOR_SLACK);
    bool is_read = blob && sqlite3_blob_read(blob, bytes, size, 0) == SQLITE_OK;
    sqlite3_blob_close(blob);
    return is_read ? g_bytes_new_take(g_steal_pointer(&bytes), (size_t)size) : NULL;
}

/* The store or one of its twins, locked. */
static struct store *take_turn(struct store *store)
{
    for (struct store *reader = store; reader; reader = reader->twin)
        if (g_mutex_trylock(&reader->lock))
            return reader;
    g_mutex_lock(&store->lock);
    return store;
}

GBytes *store_read_blob(struct store *store, uint32_t id)
{
    struct store *reader = take_turn(store);
    sqlite3_bind_int64(reader->get_checksum, 1, id);
    g_autoptr(GBytes) blob =
        sqlite3_step(reader->get_checksum) == SQLITE_ROW ? copy_blob(reader, id) : NULL;
    uint64_t checksum = (uint64_t)sqlite3_column_int64(reader->get_checksum, 0);
    sqlite3_reset(reader->get_checksum);
    g_mutex_unlock(&reader->lock);
    if (blob &&
        XXH3_64bits_withSeed(g_bytes_get_data(blob, NULL), g_bytes_get_size(blob), id) == checksum)
        return g_steal_pointer(&blob);
    g_atomic_int_set(&store->is_damaged, true);
    return NULL;
}

bool store_put_pack(struct store *store, const char *name, const GByteArray *bytes)
{
    uint32_t id = store_reserve_blob(store);
    if (!store_put_blob(store, id, bytes->data, bytes->len, NULL))
        return false;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    g_autoptr(sqlite3_stmt) insert = store_prepare(store, "INSERT INTO packs VALUES (?, ?)");
    sqlite3_bind_text(insert, 1, name, -1, SQLITE_STATIC);
    sqlite3_bind_int64(insert, 2, id);
    return sqlite3_step(insert) == SQLITE_DONE;
}

GBytes *store_read_pack(struct store *store, const char *name)
{
    sqlite3_bind_text(store->find_pack, 1, name, -1, SQLITE_STATIC);
    bool is_found = sqlite3_step(store->find_pack) == SQLITE_ROW;
    uint32_t id = is_found ? (uint32_t)sqlite3_column_int64(store->find_pack, 0) : 0;
    sqlite3_reset(store->find_pack);
    return is_found ? store_read_blob(store, id) : NULL;
}
