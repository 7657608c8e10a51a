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

static bool is_column_of(const struct token *token, const struct token *table, const char *column)
{
    return is_same_name(token, table) && token_is(token + 1, ".") && token_is(token + 2, column);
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

/* The token after `x.ts + x.dur`, if that starts here as one side of a comparison; or NULL. */
static const struct token *after_sum(const struct token *token)
{
    static const char *const before[] = {"<",  ">",     "=",       "AND", "OR",
                                         "ON", "WHERE", "BETWEEN", NULL};
    static const char *const tighter[] = {"*", "/", "%", "|", ".", "(", "COLLATE", NULL};
    if (!is_column_of(token, token, "ts") || !token_is(token + 3, "+") ||
        !is_column_of(token + 4, token, "dur") || token_is_among(token + 7, tighter))
        return NULL;
    return token_is_among(token - 1 - token_is(token - 1, "("), before) ? token + 7 : NULL;
}

char *spell_end_times(struct sql_session *session, const char *text)
{
    g_autoptr(GArray) tokens = sql_tokens(text);
    char *spelled = g_strdup(text);
    for (unsigned i = 2; i < tokens->len; i++) {
        const struct token *token = tokens_first(tokens) + i;
        const struct token *after = after_sum(token);
        if (!after || !names_events(session, tokens, token))
            continue;
        size_t start = token[2].offset;
        size_t name_start = after[-1].offset + after[-1].length - strlen(EVENT_END_TS);
        memset(spelled + start, ' ', name_start - start);
        memcpy(spelled + name_start, EVENT_END_TS, sizeof EVENT_END_TS - 1);
    }
    return spelled;
}
