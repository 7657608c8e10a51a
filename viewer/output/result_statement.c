#include "viewer/output/result.h"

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
