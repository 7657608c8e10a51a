/* Writes rows in any of the formats of --format. Add the columns, then the rows, then finish. */
#pragma once

#include "viewer/output/text_table.h"

enum result_format {
    RESULT_TABLE,
    RESULT_CSV,
    RESULT_TSV,
    RESULT_JSON,
    RESULT_JSONL,
    RESULT_FORMAT_COUNT
};

extern const char *const result_format_names[RESULT_FORMAT_COUNT];

struct result_style {
    enum result_format format;
    struct table_style table; /* for RESULT_TABLE */
};

struct result;

struct result *result_new(struct output *output, const struct result_style *style);
void result_free(struct result *result);

void result_add_column(struct result *result, const struct sql_column *column);
void result_add_columns(struct result *result, const struct sql_column *columns, size_t count);

/* Columns that have no unit. `names` ends with NULL. */
void result_add_names(struct result *result, const char *const *names);

/* One cell a column. Returns false once there is no point in adding more. */
bool result_add_row(struct result *result, const struct sql_cell *cells);

void result_finish(struct result *result);

/* All three steps for a statement. If it fails partway, JSON is left unclosed. */
bool result_write_statement(struct result *result, struct sql_statement *statement, GError **error);

uint64_t result_row_count(const struct result *result);

static inline struct sql_cell integer_cell(int64_t integer)
{
    return (struct sql_cell){.type = SQL_INTEGER, .integer = integer};
}

/* NULL gives a null cell. */
static inline struct sql_cell text_cell(const char *text)
{
    return text ? (struct sql_cell){.type = SQL_TEXT, .text = {text, strlen(text)}}
                : (struct sql_cell){.type = SQL_NULL};
}

typedef struct result Result;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)
