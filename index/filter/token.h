/* Splits a filter into tokens. It takes any text, so that half-typed filters can be completed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum token_kind {
    TOKEN_END,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_NOT,
    TOKEN_OPERATOR,
    TOKEN_WORD, /* a name, or a word to search for */
    TOKEN_VALUE /* what follows an operator */
};

enum relation {
    RELATION_EQUAL,
    RELATION_LESS,
    RELATION_AT_MOST,
    RELATION_GREATER,
    RELATION_AT_LEAST,
    RELATION_MATCH
};

struct token {
    enum token_kind kind;
    const char *start;
    size_t length;
    char quote;       /* 0 if it is bare */
    bool is_unclosed; /* its quote runs to the end of the text */
    enum relation relation;
    bool is_negated; /* != and !~ */
};

struct token token_first(const char *text);
struct token token_after(const struct token *token);

/* What is between the quotes, as it is written. */
char *token_source(const struct token *token);

/* The text that it stands for, which may hold NUL. */
GString *token_text(const struct token *token);

/* Appends text so that it reads back as one token of this kind, quoting it only if it must. */
void token_append(GString *out, enum token_kind kind, const char *text, size_t length);
void token_append_quoted(GString *out, const char *text, size_t length);
