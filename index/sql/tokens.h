/* Splits SQL into words, for all that is judged from a query's text. It accepts any text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum token_kind {
    TOKEN_END,
    TOKEN_KEYWORD,
    TOKEN_WORD,
    TOKEN_QUOTED, /* a name in "", `` or [] */
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_SIGN
};

struct token {
    enum token_kind kind;
    size_t offset, length;
    char *text;   /* without its quotes */
    bool is_open; /* its closing quote is missing */
};

bool sql_is_word_byte(char byte);

/* struct token, without comments. A TOKEN_END follows the last. */
GArray *sql_tokens(const char *text);

static inline const struct token *tokens_first(const GArray *tokens)
{
    return &g_array_index(tokens, struct token, 0);
}

/* Whether it is this keyword, bare word or sign. */
bool token_is(const struct token *token, const char *text);

/* The same for any of a list that ends with NULL. */
bool token_is_among(const struct token *token, const char *const *texts);

/* Whether it could be a name; SQLite takes most keywords for names where it must. */
static inline bool token_is_name(const struct token *token)
{
    return token->kind >= TOKEN_KEYWORD && token->kind <= TOKEN_QUOTED;
}

/* The first that could be this name, or NULL. */
const struct token *tokens_find_name(const GArray *tokens, const char *name);

/* From an opening bracket to the token after its partner. */
const struct token *token_skip_brackets(const struct token *token);

/* The tokens that stand where a table does, but for the query's own WITH tables. */
GPtrArray *tokens_tables(const GArray *tokens);
