/*
 * SQLite offers a table only conditions on bare columns, so a join on `p.ts + p.dur > x` would scan
 * all that began before. The hidden column end_ts is the same sum, and can be sought.
 */
#include "index/sql/statement.h"

static bool is_same_name(const struct token *one, const struct token *other)
{
    return token_is_name(one) && token_is_name(other) &&
           g_ascii_strcasecmp(one->text, other->text) == 0;
}

static bool is_event_table(struct sql_session *session, GPtrArray *tables,
                           const struct token *token)
{
    const struct sql_table_entry *table =
        g_ptr_array_find(tables, token, NULL) ? sql_find_table(session, token->text) : NULL;
    return table && (table->type || schema_fixed_table(table->name) == &events_table);
}

/* Whether the name stands for a table of events wherever the query introduces it. */
static bool names_events(struct sql_session *session, const GArray *tokens,
                         const struct token *name)
{
    g_autoptr(GPtrArray) tables = tokens_tables(tokens);
    for (const struct token *token = tokens_first(tokens) + 2; token->kind; token++)
        if (is_same_name(token, name) && !token_is(token + 1, ".") &&
            !is_event_table(session, tables, token) &&
            !is_event_table(session, tables, token - 1 - token_is(token - 1, "AS")))
            return false;
    return true;
}

/* The token after this one, or after the brackets that it opens. */
static const struct token *step_over(const struct token *token)
{
    return token_is(token, "(") ? token_skip_brackets(token) : token + 1;
}

/* The innermost SELECT that the token is part of, or NULL. */
static const struct token *enclosing_select(const GArray *tokens, const struct token *token)
{
    for (int depth = 0; token > tokens_first(tokens);) {
        token--;
        depth = MAX(depth + token_is(token, ")") - token_is(token, "("), 0);
        if (depth == 0 && token_is(token, "SELECT"))
            return token;
    }
    return NULL;
}

/* Whether a bare `ts` here is that of a table of events, given that it is not ambiguous. */
static bool selects_from_events(struct sql_session *session, const GArray *tokens,
                                const struct token *name)
{
    static const char *const enders[] = {"SELECT", ")", NULL};
    static const char *const mergers[] = {"USING", "NATURAL", NULL};
    const struct token *select = enclosing_select(tokens, name);
    g_autoptr(GPtrArray) tables = tokens_tables(tokens);
    bool has_events = false;
    for (const struct token *token = select ? select + 1 : NULL;
         token && token->kind && !token_is_among(token, enders); token = step_over(token)) {
        if (token_is_among(token, mergers))
            return false;
        has_events |= is_event_table(session, tables, token);
    }
    return has_events;
}

/* `ts + dur` or `x.ts + x.dur`, in either order. */
struct sum {
    const struct token *table;        /* NULL if it names none */
    const struct token *first, *last; /* the two columns */
};

/* False unless a sum starts at the token, as one side of a comparison. */
static bool find_sum(const struct token *token, struct sum *sum)
{
    static const char *const before[] = {"<",  ">",     "=",       "AND", "OR",
                                         "ON", "WHERE", "BETWEEN", NULL};
    static const char *const tighter[] = {"*", "/", "%", "|", ".", "(", "COLLATE", NULL};
    sum->table = token_is(token + 1, ".") ? token : NULL;
    sum->first = sum->table ? token + 2 : token;
    bool starts_with_ts = token_is(sum->first, "ts");
    if (!(starts_with_ts || token_is(sum->first, "dur")) || !token_is(sum->first + 1, "+"))
        return false;
    const struct token *second = sum->first + 2;
    if (sum->table && !(is_same_name(second, token) && token_is(second + 1, ".")))
        return false;
    sum->last = sum->table ? second + 2 : second;
    return token_is(sum->last, starts_with_ts ? "dur" : "ts") &&
           !token_is_among(sum->last + 1, tighter) &&
           token_is_among(token - 1 - token_is(token - 1, "("), before);
}

char *spell_end_times(struct sql_session *session, const char *text)
{
    g_autoptr(GArray) tokens = sql_tokens(text);
    char *spelled = g_strdup(text);
    for (unsigned i = 2; i < tokens->len; i++) {
        const struct token *token = tokens_first(tokens) + i;
        struct sum sum;
        if (!find_sum(token, &sum) ||
            !(sum.table ? names_events : selects_from_events)(session, tokens, token))
            continue;
        size_t name_start = sum.last->offset + sum.last->length - strlen(EVENT_END_TS);
        memset(spelled + sum.first->offset, ' ', name_start - sum.first->offset);
        memcpy(spelled + name_start, EVENT_END_TS, sizeof EVENT_END_TS - 1);
    }
    return spelled;
}
