#include "index/sql/tokens.h"

#include "index/sql/sql.h"

#include <sqlite3.h>

bool sql_is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        if (g_ascii_isspace(*at)) {
            at++;
        } else if (g_str_has_prefix(at, "--")) {
            at += strcspn(at, "\n");
        } else if (g_str_has_prefix(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static struct token read_quoted(const char *start)
{
    char closer = *start == '[' ? ']' : *start;
    GString *text = g_string_new("");
    const char *at = start + 1;
    for (; *at && (*at != closer || (closer != ']' && at[1] == closer)); at++) {
        g_string_append_c(text, *at);
        at += *at == closer;
    }
    return (struct token){.kind = closer == '\'' ? TOKEN_STRING : TOKEN_QUOTED,
                          .length = (size_t)(at - start) + (*at != '\0'),
                          .text = g_string_free(text, false),
                          .is_open = *at == '\0'};
}

static struct token read_token(const char *start)
{
    if (strchr("'\"`[", *start))
        return read_quoted(start);
    bool is_number = g_ascii_isdigit(*start);
    struct token token = {.kind = is_number ? TOKEN_NUMBER : TOKEN_WORD};
    while (sql_is_word_byte(start[token.length]) || (is_number && start[token.length] == '.'))
        token.length++;
    if (token.length == 0)
        token = (struct token){.kind = TOKEN_SIGN, .length = 1};
    else if (sqlite3_keyword_check(start, (int)token.length))
        token.kind = TOKEN_KEYWORD;
    token.text = g_strndup(start, token.length);
    return token;
}

static void token_clear(struct token *token)
{
    g_free(token->text);
}

GArray *sql_tokens(const char *text)
{
    GArray *tokens = g_array_sized_new(true, false, sizeof(struct token), 64);
    g_array_set_clear_func(tokens, (GDestroyNotify)token_clear);
    for (const char *at = skip_blanks(text); *at;) {
        struct token token = read_token(at);
        token.offset = (size_t)(at - text);
        g_array_append_val(tokens, token);
        at = skip_blanks(at + token.length);
    }
    return tokens;
}

bool token_is(const struct token *token, const char *text)
{
    return (token->kind == TOKEN_KEYWORD || token->kind == TOKEN_WORD ||
            token->kind == TOKEN_SIGN) &&
           g_ascii_strcasecmp(token->text, text) == 0;
}

bool token_is_among(const struct token *token, const char *const *texts)
{
    for (; *texts; texts++)
        if (token_is(token, *texts))
            return true;
    return false;
}

const struct token *tokens_find_name(const GArray *tokens, const char *name)
{
    for (const struct token *token = tokens_first(tokens); token->kind; token++)
        if (token_is_name(token) && g_ascii_strcasecmp(token->text, name) == 0)
            return token;
    return NULL;
}

const struct token *token_skip_brackets(const struct token *token)
{
    for (int depth = 0; token->kind; token++) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth == 0)
            return token + 1;
    }
    return token;
}

/* Looks for `name [(columns)] AS [NOT] [MATERIALIZED] (`. */
static bool is_with_table(const GArray *tokens, const char *name)
{
    static const char *const openers[] = {"(", "NOT", "MATERIALIZED", NULL};
    for (const struct token *token = tokens_first(tokens); token->kind; token++) {
        if (!token_is_name(token) || g_ascii_strcasecmp(token->text, name) != 0)
            continue;
        const struct token *next =
            token_is(token + 1, "(") ? token_skip_brackets(token + 1) : token + 1;
        if (token_is(next, "AS") && token_is_among(next + 1, openers))
            return true;
    }
    return false;
}

GPtrArray *tokens_tables(const GArray *tokens)
{
    static const char *const enders[] = {"SELECT", "VALUES", "WITH",  "WHERE",  "GROUP",
                                         "HAVING", "ORDER",  "LIMIT", "WINDOW", NULL};
    GPtrArray *tables = g_ptr_array_new();
    g_autoptr(GByteArray) outer = g_byte_array_new(); /* is_in_from outside each open bracket */
    uint8_t is_in_from = false;
    bool expects_table = false;
    const struct token *first = tokens_first(tokens);
    for (const struct token *token = first; token->kind; token++) {
        if (token_is(token, "(")) {
            g_byte_array_append(outer, &is_in_from, 1);
            is_in_from = expects_table;
            continue;
        }
        bool is_from = token_is(token, "FROM") && token > first && !token_is(token - 1, "DISTINCT");
        if (token_is(token, ")") && outer->len > 0) {
            is_in_from = outer->data[outer->len - 1];
            g_byte_array_set_size(outer, outer->len - 1);
        } else if (is_from || token_is_among(token, enders)) {
            is_in_from = is_from;
        } else if (expects_table && token_is(token, "main") && token_is(token + 1, ".")) {
            token++;
            continue;
        } else if (expects_table && (token_is_name(token) || token->kind == TOKEN_STRING) &&
                   !token_is(token + 1, "(") && !is_with_table(tokens, token->text)) {
            g_ptr_array_add(tables, (gpointer)token);
        }
        expects_table = is_from || token_is(token, "JOIN") || (is_in_from && token_is(token, ","));
    }
    return tables;
}

GPtrArray *sql_table_names(const char *text)
{
    g_autoptr(GArray) tokens = sql_tokens(text);
    g_autoptr(GPtrArray) tables = tokens_tables(tokens);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < tables->len; i++) {
        const struct token *table = tables->pdata[i];
        if (!g_ptr_array_find_with_equal_func(names, table->text, g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(table->text));
    }
    return names;
}

char *sql_ordered(const char *text, struct sql_order order)
{
    if (order.column == 0)
        return g_strdup(text);
    g_autoptr(GArray) tokens = sql_tokens(text);
    const struct token *end = tokens_first(tokens);
    while (end->kind && !token_is(end, ";"))
        end++;
    /* The line break ends a last comment. */
    return g_strdup_printf("SELECT * FROM (%.*s\n) ORDER BY %u%s",
                           (int)(end->kind ? end->offset : strlen(text)), text, order.column,
                           order.is_descending ? " DESC" : "");
}

char *sql_quote(const char *name)
{
    g_autoptr(GArray) tokens = sql_tokens(name);
    const struct token *first = tokens_first(tokens);
    if (first->kind == TOKEN_WORD && first->length == strlen(name) && *name != '$')
        return g_strdup(name);
    GString *quoted = g_string_new(name);
    g_string_replace(quoted, "\"", "\"\"", 0);
    return g_string_free(g_string_append_c(g_string_prepend_c(quoted, '"'), '"'), false);
}
