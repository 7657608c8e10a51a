#include "viewer/output/result.h"

#include "index/text/json.h"
#include "viewer/output/delimited.h"

#include <math.h>

const char *const result_format_names[RESULT_FORMAT_COUNT] = {
    [RESULT_TABLE] = "table", [RESULT_CSV] = "csv",     [RESULT_TSV] = "tsv",
    [RESULT_JSON] = "json",   [RESULT_JSONL] = "jsonl",
};

struct result {
    struct output *output;
    enum result_format format;
    unsigned column_count;
    uint64_t row_count;
    struct text_table *table; /* for RESULT_TABLE */
    GPtrArray *keys;          /* for JSON: each column's name, quoted */
};

struct result *result_new(struct output *output, const struct result_style *style)
{
    struct result *result = g_new(struct result, 1);
    *result = (struct result){
        .output = output, .format = style->format, .keys = g_ptr_array_new_with_free_func(g_free)};
    if (style->format == RESULT_TABLE)
        result->table = text_table_new(output, &style->table);
    return result;
}

void result_free(struct result *result)
{
    g_clear_pointer(&result->table, text_table_free);
    g_ptr_array_unref(result->keys);
    g_free(result);
}

static bool is_delimited(const struct result *result)
{
    return result->format == RESULT_CSV || result->format == RESULT_TSV;
}

static void append_raw_real(GString *out, double number)
{
    size_t start = out->len;
    append_shortest_real(out, number, false);
    if (isfinite(number) && !strpbrk(out->str + start, ".e"))
        append_string(out, ".0");
}

static void append_delimited(const struct result *result, unsigned column, struct sql_cell cell)
{
    GString *out = result->output->text;
    if (column > 0)
        append_bytes(out, result->format == RESULT_CSV ? "," : "\t", 1);
    if (cell.type == SQL_INTEGER)
        append_integer(out, cell.integer);
    else if (cell.type == SQL_REAL)
        append_raw_real(out, cell.real);
    else if (cell.type == SQL_TEXT && result->format == RESULT_CSV)
        csv_append_text(out, cell.text, result->output->width > 0);
    else if (cell.type == SQL_TEXT)
        tsv_append_text(out, cell.text);
}

/* An object would lose a column whose name is repeated, so that one becomes "name:2". */
static void add_key(GPtrArray *keys, const char *name)
{
    GString *key = g_string_new(NULL);
    json_append_text(key, name, strlen(name));
    size_t closing_quote = key->len - 1;
    for (unsigned copy = 2; g_ptr_array_find_with_equal_func(keys, key->str, g_str_equal, NULL);
         copy++)
        g_string_append_printf(g_string_truncate(key, closing_quote), ":%u\"", copy);
    g_ptr_array_add(keys, g_string_free(key, false));
}

void result_add_column(struct result *result, const struct sql_column *column)
{
    if (result->table)
        text_table_add_column(result->table, column);
    else if (is_delimited(result))
        append_delimited(result, result->column_count, text_cell(column->name));
    else
        add_key(result->keys, column->name);
    result->column_count++;
}

void result_add_columns(struct result *result, const struct sql_column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        result_add_column(result, &columns[i]);
}

void result_add_names(struct result *result, const char *const *names)
{
    for (; *names; names++)
        result_add_column(result, &(struct sql_column){.name = *names});
}

static void append_json_cell(GString *out, struct sql_cell cell)
{
    if (cell.type == SQL_INTEGER)
        append_integer(out, cell.integer);
    else if (cell.type == SQL_REAL && isfinite(cell.real))
        append_raw_real(out, cell.real);
    else if (cell.type == SQL_TEXT)
        json_append_text(out, cell.text.bytes, cell.text.length);
    else
        append_string(out, "null");
}

static void append_json_row(const struct result *result, const struct sql_cell *cells)
{
    GString *out = result->output->text;
    if (result->format == RESULT_JSON)
        append_string(out, result->row_count == 0 ? "[\n" : ",\n");
    append_string(out, "{");
    for (unsigned column = 0; column < result->column_count; column++) {
        if (column > 0)
            append_string(out, ", ");
        append_string(out, result->keys->pdata[column]);
        append_string(out, ": ");
        append_json_cell(out, cells[column]);
    }
    append_string(out, result->format == RESULT_JSON ? "}" : "}\n");
}

static void append_delimited_row(const struct result *result, const struct sql_cell *cells)
{
    if (result->row_count == 0)
        append_string(result->output->text, "\n");
    for (unsigned column = 0; column < result->column_count; column++)
        append_delimited(result, column, cells[column]);
    append_string(result->output->text, "\n");
}

bool result_add_row(struct result *result, const struct sql_cell *cells)
{
    if (result->table)
        text_table_add_row(result->table, cells);
    else if (is_delimited(result))
        append_delimited_row(result, cells);
    else
        append_json_row(result, cells);
    result->row_count++;
    return output_offer(result->output);
}

void result_finish(struct result *result)
{
    if (result->table)
        text_table_finish(result->table);
    else if (is_delimited(result) && result->row_count == 0)
        append_string(result->output->text, "\n");
    else if (result->format == RESULT_JSON)
        append_string(result->output->text, result->row_count == 0 ? "[]\n" : "\n]\n");
}

bool result_write_statement(struct result *result, struct sql_statement *statement, GError **error)
{
    enum sql_step step = sql_step(statement, error);
    if (step == SQL_FAILED)
        return false;
    unsigned count = sql_column_count(statement);
    for (unsigned column = 0; column < count; column++)
        result_add_column(result, sql_column(statement, column));
    g_autofree struct sql_cell *cells = g_new(struct sql_cell, count);
    for (; step == SQL_ROW; step = sql_step(statement, error)) {
        for (unsigned column = 0; column < count; column++)
            cells[column] = sql_cell(statement, column);
        if (!result_add_row(result, cells))
            break;
    }
    if (step != SQL_FAILED)
        result_finish(result);
    return step != SQL_FAILED;
}

uint64_t result_row_count(const struct result *result)
{
    return result->row_count;
}
