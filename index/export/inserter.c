#include "index/export/inserter.h"

enum {
    BATCH_CELLS = 1 << 17,
    BATCH_TEXT_BYTES = 4 << 20,
    TEXT_PAGE = 1 << 16,
    /* A statement of many rows finds its table and the table's end only once. */
    CELLS_PER_STATEMENT = 512
};

struct cell_batch {
    struct sql_cell *cells;
    size_t count, text_bytes;
    GStringChunk *texts;
};

/* An INSERT of so many rows, prepared when it is first needed. */
struct insertion {
    unsigned rows;
    sqlite3_stmt *statement;
};

struct inserter {
    unsigned column_count;
    struct cell_batch filling;
    GThread *writer; /* while it runs, the rest is its own */

    sqlite3 *database;
    char *table;
    struct insertion many, one;
    struct cell_batch writing;
    int status;
};

static struct cell_batch cell_batch_new(unsigned column_count)
{
    return (struct cell_batch){g_new(struct sql_cell, BATCH_CELLS + column_count),
                               .texts = g_string_chunk_new(TEXT_PAGE)};
}

static void cell_batch_clear(struct cell_batch *batch)
{
    g_free(batch->cells);
    g_string_chunk_free(batch->texts);
}

struct inserter *inserter_new(sqlite3 *database, const char *table, unsigned column_count)
{
    struct inserter *inserter = g_new(struct inserter, 1);
    *inserter = (struct inserter){.column_count = column_count,
                                  .filling = cell_batch_new(column_count),
                                  .database = database,
                                  .table = g_strdup(table),
                                  .many.rows = MAX(CELLS_PER_STATEMENT / column_count, 1),
                                  .one.rows = 1,
                                  .writing = cell_batch_new(column_count),
                                  .status = SQLITE_OK};
    return inserter;
}

static int prepare(const struct inserter *inserter, struct insertion *insertion)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "INSERT INTO %s VALUES (?", inserter->table);
    for (unsigned cell = 1; cell < insertion->rows * inserter->column_count; cell++)
        g_string_append(text, cell % inserter->column_count ? ",?" : "),(?");
    g_string_append(text, ")");
    return sqlite3_prepare_v2(inserter->database, text->str, -1, &insertion->statement, NULL);
}

static void bind(sqlite3_stmt *statement, int place, const struct sql_cell *cell)
{
    if (cell->type == SQL_INTEGER)
        sqlite3_bind_int64(statement, place, cell->integer);
    else if (cell->type == SQL_REAL)
        sqlite3_bind_double(statement, place, cell->real);
    else if (cell->type == SQL_TEXT)
        sqlite3_bind_text(statement, place, cell->text.bytes, (int)cell->text.length,
                          SQLITE_STATIC);
    else
        sqlite3_bind_null(statement, place);
}

/* Runs it for as long as enough cells are left after the first `done`, and returns the new number.
 */
static size_t insert(struct inserter *inserter, struct insertion *insertion, size_t done)
{
    const struct cell_batch *batch = &inserter->writing;
    unsigned count = insertion->rows * inserter->column_count;
    if (!insertion->statement && inserter->status == SQLITE_OK && done + count <= batch->count)
        inserter->status = prepare(inserter, insertion);
    for (; inserter->status == SQLITE_OK && done + count <= batch->count; done += count) {
        for (unsigned i = 0; i < count; i++)
            bind(insertion->statement, (int)i + 1, &batch->cells[done + i]);
        sqlite3_step(insertion->statement);
        inserter->status = sqlite3_reset(insertion->statement);
    }
    return done;
}

static gpointer write_batch(gpointer inserter_pointer)
{
    struct inserter *inserter = inserter_pointer;
    insert(inserter, &inserter->one, insert(inserter, &inserter->many, 0));
    inserter->writing.count = inserter->writing.text_bytes = 0;
    g_string_chunk_clear(inserter->writing.texts);
    return NULL;
}

/* Waits for the writer, and makes the filled batch the next to be written. */
static void swap_batches(struct inserter *inserter)
{
    if (inserter->writer)
        g_thread_join(g_steal_pointer(&inserter->writer));
    struct cell_batch written = inserter->writing;
    inserter->writing = inserter->filling;
    inserter->filling = written;
}

struct sql_cell *inserter_begin_row(struct inserter *inserter)
{
    inserter->filling.count += inserter->column_count;
    return inserter->filling.cells + inserter->filling.count - inserter->column_count;
}

struct text inserter_keep(struct inserter *inserter, struct text text)
{
    inserter->filling.text_bytes += text.length;
    text.bytes =
        g_string_chunk_insert_len(inserter->filling.texts, text.bytes, (gssize)text.length);
    return text;
}

bool inserter_end_row(struct inserter *inserter)
{
    if (inserter->filling.count < BATCH_CELLS && inserter->filling.text_bytes < BATCH_TEXT_BYTES)
        return true;
    swap_batches(inserter);
    if (inserter->status != SQLITE_OK)
        return false;
    inserter->writer = g_thread_try_new("inserter", write_batch, inserter, NULL);
    if (!inserter->writer)
        write_batch(inserter);
    return true;
}

int inserter_finish(struct inserter *inserter)
{
    swap_batches(inserter);
    write_batch(inserter);
    int status = inserter->status;
    sqlite3_finalize(inserter->many.statement);
    sqlite3_finalize(inserter->one.statement);
    cell_batch_clear(&inserter->filling);
    cell_batch_clear(&inserter->writing);
    g_free(inserter->table);
    g_free(inserter);
    return status;
}
