#include "index/sql/complete.h"

#include "index/sql/syntax.h"
#include "index/sql/tokens.h"

struct offering {
    struct sql_session *session;
    const char *text;
    char *prefix;
    GArray *choices;
};

static bool starts_with(const char *name, const char *prefix)
{
    return g_ascii_strncasecmp(name, prefix, strlen(prefix)) == 0;
}

/* Takes the spelling. */
static void offer(struct offering *offering, char *spelling, const char *description)
{
    for (unsigned i = 0; i < offering->choices->len; i++)
        if (strcmp(g_array_index(offering->choices, struct sql_choice, i).spelling, spelling) ==
            0) {
            g_free(spelling);
            return;
        }
    struct sql_choice choice = {spelling, description};
    g_array_append_val(offering->choices, choice);
}

static void offer_tables(struct offering *offering, bool are_empty)
{
    const GArray *tables = sql_tables(offering->session);
    for (unsigned i = 0; i < tables->len; i++) {
        const struct sql_table_entry *table = &g_array_index(tables, struct sql_table_entry, i);
        if ((table->type && table->type->count == 0) == are_empty &&
            (starts_with(table->name, offering->prefix) ||
             starts_with(type_short_name(table->name), offering->prefix)))
            offer(offering, sql_quote(table->name), table->description);
    }
}

/* A hidden column is offered once the path to it has been typed. */
static void offer_columns_of(struct offering *offering, const char *table_name)
{
    const struct sql_table_entry *table = sql_find_table(offering->session, table_name);
    const GArray *columns = table ? sql_table_columns(offering->session, table) : NULL;
    for (unsigned i = 0; columns && i < columns->len; i++) {
        const struct sql_column_entry *entry = &g_array_index(columns, struct sql_column_entry, i);
        if (starts_with(entry->column.name, offering->prefix) &&
            !(entry->is_hidden && strchr(entry->column.name + strlen(offering->prefix), '.')))
            offer(offering, sql_quote(entry->column.name), entry->column.description);
    }
}

static void offer_columns(struct offering *offering)
{
    g_autoptr(GPtrArray) tables = sql_table_names(offering->text);
    for (unsigned i = 0; i < tables->len; i++)
        offer_columns_of(offering, tables->pdata[i]);
    if (tables->len == 0)
        offer_columns_of(offering, "events");
}

static void offer_words(struct offering *offering)
{
    static const char *const keywords[] = {"SELECT", "DISTINCT", "FROM",     "JOIN",   "LEFT JOIN",
                                           "USING",  "WHERE",    "GROUP BY", "HAVING", "ORDER BY",
                                           "DESC",   "BETWEEN",  "LIMIT",    "REGEXP", "WITH"};
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (starts_with(keywords[i], offering->prefix))
            offer(offering, g_strconcat(keywords[i], " ", NULL), NULL);
    g_autoptr(GPtrArray) functions = sql_function_names(offering->session);
    for (unsigned i = 0; i < functions->len; i++)
        if (starts_with(functions->pdata[i], offering->prefix))
            offer(offering, g_strconcat(functions->pdata[i], "(", NULL), "function");
}

static bool expects_table(const char *text, size_t offset)
{
    g_autofree char *probe = g_strdup_printf("%.*s _", (int)offset, text);
    g_autoptr(GArray) tokens = sql_tokens(probe);
    g_autoptr(GPtrArray) tables = tokens_tables(tokens);
    return tokens->len > 0 &&
           g_ptr_array_find(tables, tokens_first(tokens) + tokens->len - 1, NULL);
}

/* Where the bare word before the caret starts. */
static size_t word_start(const char *text, size_t at, bool spans_dots)
{
    while (at > 0 && (sql_is_word_byte(text[at - 1]) || (spans_dots && text[at - 1] == '.')))
        at--;
    return at;
}

static void offer_names(struct offering *offering, size_t start)
{
    if (!expects_table(offering->text, start)) {
        offer_columns(offering);
        return;
    }
    offer_tables(offering, false);
    if (offering->choices->len == 0)
        offer_tables(offering, true);
}

/* "a.b" may be one name without its quotes, or a column after its table. */
static size_t offer_for_word(struct offering *offering, size_t caret)
{
    size_t start = word_start(offering->text, caret, true);
    size_t last_part = word_start(offering->text, caret, false);
    g_autofree char *dotted = offering->prefix = g_strndup(offering->text + start, caret - start);
    offer_names(offering, start);
    if (start == last_part && start < caret && !expects_table(offering->text, start))
        offer_words(offering);
    if (start == last_part || offering->choices->len > 0)
        return start;
    offering->prefix = dotted + (last_part - start);
    offer_columns(offering);
    return last_part;
}

static void choice_clear(struct sql_choice *choice)
{
    g_free(choice->spelling);
}

struct sql_completion sql_complete(struct sql_session *session, const char *text, size_t caret)
{
    struct sql_completion completion = {caret, caret,
                                        g_array_new(false, false, sizeof(struct sql_choice))};
    g_array_set_clear_func(completion.choices, (GDestroyNotify)choice_clear);
    struct offering offering = {session, text, .choices = completion.choices};
    g_autofree char *before = g_strndup(text, caret);
    g_autoptr(GArray) tokens = sql_tokens(before);
    const struct token *last = tokens_first(tokens) + MAX(tokens->len, 1) - 1;
    while (sql_is_word_byte(text[completion.end]))
        completion.end++;
    if (!last->is_open) {
        completion.start = offer_for_word(&offering, caret);
    } else if (last->kind == TOKEN_QUOTED) {
        completion.start = last->offset;
        completion.end += text[completion.end] == '"';
        /* The open quote would hide the tables that are named after it. */
        g_autofree char *rest =
            g_strdup_printf("%.*s%s", (int)last->offset, text, text + completion.end);
        offering.text = rest;
        offering.prefix = last->text;
        offer_names(&offering, last->offset);
    }
    return completion;
}

bool sql_is_unfinished(const char *text)
{
    g_auto(Mistake) mistake = {0};
    return !sql_is_well_formed(text, &mistake) && mistake.offset == strlen(text);
}
