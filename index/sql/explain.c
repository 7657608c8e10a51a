/* Turns SQLite's errors into mistakes that have a place and a remedy. */
#include "index/sql/statement.h"

/* What follows the prefix in the latest error, or NULL. */
static const char *error_subject(const struct sql_statement *statement, const char *prefix)
{
    const char *message = sqlite3_errmsg(statement->database);
    return g_str_has_prefix(message, prefix) ? message + strlen(prefix) : NULL;
}

/* The token at the error's place, or the first if it has none. */
static const struct token *error_token(const struct sql_statement *statement)
{
    int offset = sqlite3_error_offset(statement->database);
    const struct token *token = tokens_first(statement->tokens);
    while (offset > 0 && token->kind && token->offset + token->length <= (size_t)offset)
        token++;
    return token;
}

/* The last of the tokens from here on that spell "a.b.c", or NULL if they do not. */
static const struct token *spells(const struct token *token, const char *dotted)
{
    for (; token_is_name(token) && g_str_has_prefix(dotted, token->text); token += 2) {
        dotted += strlen(token->text);
        if (!*dotted)
            return token;
        if (*dotted++ != '.' || !token_is(token + 1, "."))
            break;
    }
    return NULL;
}

struct dotted_name {
    const struct token *first, *last; /* NULL if it is not in the text */
};

static struct dotted_name find_name(const struct sql_statement *statement, const char *dotted)
{
    for (const struct token *token = error_token(statement); dotted && token->kind; token++) {
        const struct token *last = spells(token, dotted);
        if (last)
            return (struct dotted_name){token, last};
    }
    return (struct dotted_name){0};
}

const struct token *statement_missing_table(const struct sql_statement *statement)
{
    struct dotted_name name = find_name(statement, error_subject(statement, "no such table: "));
    return name.first == name.last ? name.first : NULL;
}

const struct token *statement_missing_column(const struct sql_statement *statement)
{
    const char *joined = error_subject(statement, "cannot join using column ");
    const char *end = joined ? g_strrstr(joined, " - ") : NULL;
    g_autofree char *name = end ? g_strndup(joined, (size_t)(end - joined)) : NULL;
    return find_name(statement, name ?: error_subject(statement, "no such column: ")).last;
}

static void suggest_quoted(struct mistake *mistake, struct nearest nearest)
{
    g_autofree char *quoted = nearest.name ? sql_quote(nearest.name) : NULL;
    nearest.name = quoted;
    mistake_suggest(mistake, &nearest);
}

static void suggest_table(const struct sql_statement *statement, const char *word,
                          struct mistake *mistake)
{
    const GArray *tables = sql_tables(statement->session);
    struct nearest nearest = {.word = word};
    for (unsigned i = 0; i < tables->len; i++) {
        const char *name = g_array_index(tables, struct sql_table_entry, i).name;
        nearest_offer(&nearest, name);
        nearest_offer(&nearest, type_short_name(name));
        if (nearest.name == type_short_name(name))
            nearest.name = name;
    }
    suggest_quoted(mistake, nearest);
}

static struct nearest nearest_column(const struct sql_statement *statement, const char *word)
{
    struct nearest nearest = {.word = word};
    for (unsigned i = 0; i < statement->bindings->len; i++) {
        const struct binding *binding = statement->bindings->pdata[i];
        const GArray *columns = binding->table
                                    ? sql_table_columns(statement->session, binding->table)
                                    : binding->columns;
        for (unsigned j = 0; j < columns->len; j++)
            nearest_offer(&nearest, g_array_index(columns, struct sql_column_entry, j).column.name);
    }
    for (const struct token *token = tokens_first(statement->tokens); token->kind; token++)
        if (token_is(token, "AS") && token_is_name(token + 1) && strcmp(token[1].text, word) != 0)
            nearest_offer(&nearest, token[1].text);
    return nearest;
}

static void add_remedy(struct mistake *mistake, const char *remedy)
{
    g_autofree char *message = mistake->message;
    mistake->message = g_strconcat(message, "; ", remedy, NULL);
}

static void suggest_column(const struct sql_statement *statement, const char *dotted,
                           struct dotted_name name, struct mistake *mistake)
{
    /* A path such as heapSpace.start may only lack its quotes. */
    struct nearest nearest = nearest_column(statement, dotted);
    if (name.first != name.last && (!nearest.name || !strchr(nearest.name, '.')))
        nearest = nearest_column(statement, name.last->text);
    if (nearest.name && strcmp(nearest.name, name.last->text) == 0)
        add_remedy(mistake, "check the table that it is taken from");
    else if (nearest.name)
        suggest_quoted(mistake, nearest);
    else if (name.last->kind == TOKEN_QUOTED)
        add_remedy(mistake, "text goes in single quotes");
}

static void suggest_function(const struct sql_statement *statement, const char *word,
                             struct mistake *mistake)
{
    g_autoptr(GPtrArray) names = sql_function_names(statement->session);
    struct nearest nearest = {.word = word};
    for (unsigned i = 0; i < names->len; i++)
        nearest_offer(&nearest, names->pdata[i]);
    mistake_suggest(mistake, &nearest);
}

/* A misspelt keyword passes for an alias, so the error is at the token after it. */
static void suggest_keyword(const struct sql_statement *statement, const struct token *token,
                            struct mistake *mistake)
{
    static const char *const keywords[] = {"SELECT", "FROM",  "WHERE", "GROUP", "ORDER",
                                           "HAVING", "LIMIT", "JOIN",  "DESC",  "BETWEEN"};
    const struct token *first = tokens_first(statement->tokens);
    for (const struct token *word = token > first ? token - 1 : token; word <= token; word++) {
        if (word->kind != TOKEN_WORD || sql_find_table(statement->session, word->text))
            continue;
        g_autofree char *upper = g_ascii_strup(word->text, -1);
        struct nearest nearest = {.word = upper};
        for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
            nearest_offer(&nearest, keywords[i]);
        if (nearest.name) {
            mistake->offset = word->offset;
            mistake->length = word->length;
            mistake_suggest(mistake, &nearest);
            return;
        }
    }
}

static void explain_syntax(const struct sql_statement *statement, struct mistake *mistake)
{
    const struct token *token = error_token(statement);
    const char *message = sqlite3_errmsg(statement->database);
    if (strstr(message, "may not be modified") || strstr(message, "not authorized"))
        message = READ_ONLY_MESSAGE;
    if (sqlite3_error_offset(statement->database) < 0 || !token->kind) {
        mistake_set(mistake, strcmp(message, "incomplete input") == 0 ? strlen(statement->text) : 0,
                    0, "%s", message);
        return;
    }
    mistake_set(mistake, token->offset, token->length, "%s",
                token->is_open ? "this quote is never closed" : message);
    if (token->kind == TOKEN_NUMBER && error_subject(statement, "unrecognized token"))
        add_remedy(mistake, "numbers take no units: times are nanoseconds, so 10 ms is 10e6");
    else if (error_subject(statement, "near "))
        suggest_keyword(statement, token, mistake);
}

void statement_explain(const struct sql_statement *statement, struct mistake *mistake)
{
    const char *table = error_subject(statement, "no such table: ");
    const char *column = error_subject(statement, "no such column: ");
    const char *function = error_subject(statement, "no such function: ");
    struct dotted_name name = find_name(statement, table ?: column ?: function);
    if (!mistake || mistake->message)
        return;
    if (!name.last) {
        explain_syntax(statement, mistake);
        return;
    }
    mistake_set(mistake, name.first->offset,
                name.last->offset + name.last->length - name.first->offset, "%s",
                sqlite3_errmsg(statement->database));
    if (table)
        suggest_table(statement, table, mistake);
    else if (column)
        suggest_column(statement, column, name, mistake);
    else
        suggest_function(statement, function, mistake);
}
