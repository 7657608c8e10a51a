#include "index/filter/filter.h"
#include "index/filter/quantity.h"
#include "index/filter/subject.h"
#include "index/model/describe.h"

/* Writes all but the value. `field != x` would also drop the types that lack the field. */
static GString *begin_test(const char *name, bool is_field, bool is_excluded)
{
    GString *out = g_string_new(is_field && is_excluded ? "not " : "");
    if (is_field)
        subject_append_field(out, name);
    else
        g_string_append(out, name);
    return g_string_append(out, is_excluded && !is_field ? " != " : " = ");
}

char *filter_spell_text(const char *name, struct text text, bool is_excluded)
{
    GString *out = begin_test(name, subject_kind_named(name) == SUBJECT_FIELD, is_excluded);
    if (text.bytes)
        token_append(out, TOKEN_VALUE, text.bytes, text.length);
    else
        g_string_append(out, "null");
    return g_string_free(out, false);
}

char *filter_spell_value(const char *name, struct constants *constants, struct value value,
                         bool is_excluded)
{
    /* A cell shows a stack's top frame, which is what the stack's own field compares. */
    if (strcmp(name, "stack") == 0 && value.field && *value.field->name)
        name = value.field->name;
    bool is_field = subject_kind_named(name) == SUBJECT_FIELD || strchr(name, '.') ||
                    (value.field && value.field->column >= COLUMN_FIELDS &&
                     strcmp(name, value.field->name) == 0);
    GString *out = begin_test(name, is_field, is_excluded);
    if (quantity_is_null(value)) {
        g_string_append(out, "null");
    } else if (field_is_textual(value.field)) {
        g_autoptr(GString) text = g_string_new(NULL);
        describe_value(constants, value, text);
        token_append(out, TOKEN_VALUE, text->str, text->len);
    } else {
        quantity_append(out, value);
    }
    return g_string_free(out, false);
}

static bool has_outer_or(const char *text)
{
    int depth = 0;
    for (struct token at = token_first(text); at.kind != TOKEN_END; at = token_after(&at)) {
        depth += (at.kind == TOKEN_OPEN) - (at.kind == TOKEN_CLOSE);
        if (depth == 0 && at.kind == TOKEN_OR)
            return true;
    }
    return false;
}

static char *as_term(const char *text)
{
    return has_outer_or(text) ? g_strconcat("(", text, ")", NULL) : g_strdup(text);
}

char *filter_conjoin(const char *text, const char *term)
{
    if (!text || token_first(text).kind == TOKEN_END)
        return g_strdup(term);
    g_autofree char *left = as_term(text);
    g_autofree char *right = as_term(term);
    return g_strconcat(left, " and ", right, NULL);
}
