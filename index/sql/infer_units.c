/* SQLite knows the origin only of plain columns, so this reads `function(column) [AS name]`. */
#include "index/sql/statement.h"

static enum unit column_unit(const struct sql_statement *statement, const char *name)
{
    for (unsigned i = 0; i < statement->bindings->len; i++) {
        const struct binding *binding = statement->bindings->pdata[i];
        const struct sql_column_entry *entry = schema_find_column(binding->columns, name);
        if (entry)
            return entry->column.unit;
    }
    return UNIT_NONE;
}

/* The unit of the call that starts at the token, if that is all of a result column. */
static enum unit call_unit(const struct sql_statement *statement, const struct token *call)
{
    static const char *const picks[] = {"min", "max", "avg", "percentile", NULL};
    static const char *const sums[] = {"sum", "total", NULL};
    static const char *const starts[] = {"SELECT", "DISTINCT", ",", NULL};
    bool is_sum = token_is_among(call, sums);
    if (!(is_sum || token_is_among(call, picks)) || !token_is_among(call - 1, starts) ||
        !token_is(call + 1, "(") || !token_is_name(call + 2))
        return UNIT_NONE;
    const struct token *column = token_is(call + 3, ".") ? call + 4 : call + 2;
    if (!token_is_name(column) || !(token_is(column + 1, ")") || token_is(column + 1, ",")))
        return UNIT_NONE;
    enum unit unit = column_unit(statement, column->text);
    return is_sum && (unit_is_moment(unit) || unit == UNIT_ADDRESS) ? UNIT_NONE : unit;
}

/* A column without an alias is named by its own text. */
static bool is_named_by(const struct sql_statement *statement, const char *name,
                        const struct token *call)
{
    const struct token *after = token_skip_brackets(call + 1);
    size_t length = after[-1].offset + 1 - call->offset;
    if (strlen(name) == length && memcmp(name, statement->text + call->offset, length) == 0)
        return true;
    after += token_is(after, "AS");
    return token_is_name(after) && g_ascii_strcasecmp(after->text, name) == 0;
}

void statement_infer_units(struct sql_statement *statement)
{
    for (const struct token *call = tokens_first(statement->tokens) + 1; call->kind; call++) {
        enum unit unit = call_unit(statement, call);
        for (unsigned i = 0; unit != UNIT_NONE && i < sql_column_count(statement); i++) {
            struct sql_column *column = &statement->columns[i];
            if (column->type == SQL_NULL && is_named_by(statement, column->name, call))
                column->unit = unit;
        }
    }
}
