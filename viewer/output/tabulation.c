#include "viewer/output/tabulation.h"

#include "index/mistake.h"
#include "viewer/user/bookmarks.h"

#include <math.h>

char *tabulation_text(const struct tabulation *table, const char *key, const char *otherwise)
{
    g_autofree char *text = g_key_file_get_string(table->state, VIEW_STATE, key, NULL);
    return g_strdup(text && *text ? text : otherwise);
}

bool tabulation_flag(const struct tabulation *table, const char *key)
{
    return g_key_file_get_boolean(table->state, VIEW_STATE, key, NULL);
}

void tabulate_column(const struct tabulation *table, const char *name, enum unit unit)
{
    result_add_column(table->result, &(struct sql_column){.name = name, .unit = unit});
}

bool tabulate_sql(const struct tabulation *table, const char *query, GError **error)
{
    g_autoptr(SqlSession) session =
        sql_open(table->snapshot, table->selection, NULL, table->progress);
    g_auto(Mistake) mistake = {0};
    g_autoptr(SqlStatement) statement = sql_prepare(session, query, &mistake);
    if (!statement)
        return fail(error, TINE_ERROR_USAGE, "the query: %s", mistake.message);
    return result_write_statement(table->result, statement, error);
}

struct sql_cell number_cell(double number)
{
    if (isnan(number))
        return text_cell(NULL);
    if (number == trunc(number) && fabs(number) < (double)INT64_MAX)
        return integer_cell((int64_t)number);
    return (struct sql_cell){.type = SQL_REAL, .real = number};
}
