#include "index/filter/token.h"

#include "index/filter/quantity.h"

#include <string.h>

#define SPACES " \t\r\n"

/* Longer signs come before those that they start with. */
static const struct sign {
    const char *text;
    enum token_kind kind;
    enum relation relation;
    bool is_negated;
} signs[] = {
    {"!=", TOKEN_OPERATOR, RELATION_EQUAL, true},
    {"<>", TOKEN_OPERATOR, RELATION_EQUAL, true},
    {"!~", TOKEN_OPERATOR, RELATION_MATCH, true},
    {"==", TOKEN_OPERATOR, RELATION_EQUAL, false},
    {"=~", TOKEN_OPERATOR, RELATION_MATCH, false},
    {"<=", TOKEN_OPERATOR, RELATION_AT_MOST, false},
    {">=", TOKEN_OPERATOR, RELATION_AT_LEAST, false},
    {"=", TOKEN_OPERATOR, RELATION_EQUAL, false},
    {"<", TOKEN_OPERATOR, RELATION_LESS, false},
    {">", TOKEN_OPERATOR, RELATION_GREATER, false},
    {"~", TOKEN_OPERATOR, RELATION_MATCH, false},
    {.text = "(", .kind = TOKEN_OPEN},
    {.text = ")", .kind = TOKEN_CLOSE},
    {.text = "&&", .kind = TOKEN_AND},
    {.text = "||", .kind = TOKEN_OR},
    {.text = "!", .kind = TOKEN_NOT},
};

static bool spells(const char *start, size_t length, const char *word)
{
    return length == strlen(word) && g_ascii_strncasecmp(start, word, length) == 0;
}

static enum token_kind word_kind(const char *start, size_t length)
{
    if (spells(start, length, "and"))
        return TOKEN_AND;
    if (spells(start, length, "or"))
        return TOKEN_OR;
    return spells(start, length, "not") ? TOKEN_NOT : TOKEN_WORD;
}

static struct token read_quoted(const char *start, enum token_kind kind)
{
    const char *at = start + 1;
    while (*at && *at != *start)
        at += *start == '"' && at[0] == '\\' && at[1] ? 2 : 1;
    return (struct token){.kind = kind,
                          .start = start,
                          .length = (size_t)(at - start) + (*at != '\0'),
                          .quote = *start,
                          .is_unclosed = !*at};
}

/* A bare value may hold brackets in pairs, as patterns do, and a space before its unit. */
static size_t bare_value_length(const char *start)
{
    size_t length = 0;
    for (int depth = 0; start[length] && !strchr(SPACES, start[length]); length++) {
        depth += (start[length] == '(') - (start[length] == ')');
        if (depth < 0 || g_str_has_prefix(start + length, "&&") ||
            g_str_has_prefix(start + length, "||"))
            break;
    }
    if (length == 0 || length != strspn(start, "+-.0123456789") || start[length] != ' ')
        return length;
    g_autofree char *unit = g_strndup(start + length + 1, strcspn(start + length + 1, SPACES ")"));
    return quantity_is_unit(unit) ? length + 1 + strlen(unit) : length;
}

static struct token read_token(const char *start, bool wants_value)
{
    start += strspn(start, SPACES);
    if (!*start)
        return (struct token){.kind = TOKEN_END, .start = start};
    if (*start == '"' || *start == '\'')
        return read_quoted(start, wants_value ? TOKEN_VALUE : TOKEN_WORD);
    size_t length = wants_value && !strchr("=~", *start) ? bare_value_length(start) : 0;
    if (length > 0 && word_kind(start, length) == TOKEN_WORD)
        return (struct token){.kind = TOKEN_VALUE, .start = start, .length = length};
    for (const struct sign *sign = signs; sign < signs + G_N_ELEMENTS(signs); sign++)
        if (g_str_has_prefix(start, sign->text))
            return (struct token){.kind = sign->kind,
                                  .start = start,
                                  .length = strlen(sign->text),
                                  .relation = sign->relation,
                                  .is_negated = sign->is_negated};
    length = strcspn(start, SPACES "()=!<>~\"");
    return (struct token){.kind = word_kind(start, length), .start = start, .length = length};
}

struct token token_first(const char *text)
{
    return read_token(text, false);
}

struct token token_after(const struct token *token)
{
    return read_token(token->start + token->length, token->kind == TOKEN_OPERATOR);
}

char *token_source(const struct token *token)
{
    if (!token->quote)
        return g_strndup(token->start, token->length);
    return g_strndup(token->start + 1, token->length - (token->is_unclosed ? 1 : 2));
}

static const char escape_letters[] = "\\\"nrt";
static const char escaped_bytes[] = "\\\"\n\r\t";

GString *token_text(const struct token *token)
{
    g_autofree char *source = token_source(token);
    GString *text = g_string_new(NULL);
    for (const char *at = source; *at; at++) {
        bool is_escape = token->quote == '"' && at[0] == '\\' && at[1];
        const char *letter = is_escape ? strchr(escape_letters, at[1]) : NULL;
        if (letter) {
            g_string_append_c(text, escaped_bytes[letter - escape_letters]);
            at++;
        } else if (is_escape && at[1] == 'x' && g_ascii_isxdigit(at[2]) &&
                   g_ascii_isxdigit(at[3])) {
            int byte = g_ascii_xdigit_value(at[2]) * 16 + g_ascii_xdigit_value(at[3]);
            g_string_append_c(text, (char)byte);
            at += 3;
        } else {
            g_string_append_c(text, *at);
        }
    }
    return text;
}

void token_append_quoted(GString *out, const char *text, size_t length)
{
    g_string_append_c(out, '"');
    for (const char *at = text, *end = text + length; at < end; at++) {
        const char *escaped = *at ? strchr(escaped_bytes, *at) : NULL;
        gunichar character = g_utf8_get_char_validated(at, end - at);
        if (escaped) {
            g_string_append_printf(out, "\\%c", escape_letters[escaped - escaped_bytes]);
        } else if (g_unichar_validate(character) && g_unichar_isprint(character)) {
            g_string_append_unichar(out, character);
            at = g_utf8_next_char(at) - 1;
        } else {
            g_string_append_printf(out, "\\x%02x", (unsigned char)*at);
        }
    }
    g_string_append_c(out, '"');
}

void token_append(GString *out, enum token_kind kind, const char *text, size_t length)
{
    bool is_bare =
        length > 0 && word_kind(text, length) == TOKEN_WORD &&
        (kind == TOKEN_WORD || (!spells(text, length, "null") && !g_ascii_isdigit(*text)));
    for (size_t i = 0; is_bare && i < length; i++)
        is_bare = g_ascii_isalnum(text[i]) || (text[i] && strchr("._-$/:#[]", text[i]));
    if (is_bare)
        g_string_append_len(out, text, (gssize)length);
    else
        token_append_quoted(out, text, length);
}
