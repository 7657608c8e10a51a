#include "index/sql/binding.h"

/* A declared type is one of these, for its affinity, and then the unit's number in brackets. */
static const char *const type_names[] = {
    [SQL_NULL] = "BLOB", [SQL_INTEGER] = "INTEGER", [SQL_REAL] = "REAL", [SQL_TEXT] = "TEXT"};
static const char flag_type_name[] = "INTEGER FLAG";

static void add_listed_columns(struct binding *binding, const GArray *tokens)
{
    const struct sql_table_entry *table =
        binding->table ?: sql_find_table(binding->session, events_table.name);
    const GArray *listed = sql_table_columns(binding->session, table);
    for (unsigned i = 0; i < listed->len; i++) {
        const struct sql_column_entry *entry = &g_array_index(listed, struct sql_column_entry, i);
        if (!entry->is_hidden || tokens_find_name(tokens, entry->column.name))
            g_array_append_vals(binding->columns, entry, 1);
    }
}

static void add_deep_columns(struct binding *binding, const GArray *tokens)
{
    for (const struct token *token = tokens_first(tokens); token->kind; token++) {
        struct sql_column_entry entry = {.is_hidden = true};
        if (token->kind == TOKEN_QUOTED && !schema_find_column(binding->columns, token->text) &&
            schema_field_column(binding->session, binding->table->type, token->text, &entry))
            g_array_append_val(binding->columns, entry);
    }
}

static bool needs_row_ids(const GArray *tokens)
{
    static const char *const words[] = {"RIGHT", "FULL", "rowid", "_rowid_", "oid"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (tokens_find_name(tokens, words[i]))
            return true;
    return false;
}

struct binding *binding_new(struct sql_session *session, const GArray *tokens,
                            const struct token *token)
{
    const struct sql_table_entry *table = sql_find_table(session, token->text);
    bool is_optional = session->options.is_lenient && strpbrk(token->text, ". ");
    if (!table && !is_optional)
        return NULL;
    const char *later = table && table->type ? current_type_name(table->type->name) : NULL;
    struct binding *binding = g_new(struct binding, 1);
    *binding = (struct binding){
        .session = session,
        .token = token,
        .table = table,
        .fixed = table && !table->type ? schema_fixed_table(table->name) : &events_table,
        .later_name = later && g_ascii_strcasecmp(later, token->text) == 0 ? later : NULL,
        .columns = g_array_new(false, false, sizeof(struct sql_column_entry)),
        .needs_row_ids = needs_row_ids(tokens)};
    add_listed_columns(binding, tokens);
    if (binding->table && binding->table->type)
        add_deep_columns(binding, tokens);
    return binding;
}

void binding_free(struct binding *binding)
{
    g_array_unref(binding->columns);
    g_free(binding);
}

void binding_register(struct binding *binding, sqlite3 *database)
{
    sqlite3_create_module(database, binding->token->text,
                          binding->fixed == &frames_table ? &frames_module : &relation_module,
                          binding);
}

int binding_declare(const struct binding *binding, sqlite3 *database)
{
    g_autoptr(GString) declaration = g_string_new("CREATE TABLE x");
    for (unsigned i = 0; i < binding->columns->len; i++) {
        const struct sql_column_entry *entry = binding_column(binding, i);
        g_autofree char *name = sql_quote(entry->column.name);
        g_string_append_printf(declaration, "%c%s %s%s(%d)", i == 0 ? '(' : ',', name,
                               entry->is_hidden ? "HIDDEN " : "",
                               entry->column.is_flag ? flag_type_name
                                                     : type_names[entry->column.type],
                               (int)entry->column.unit);
    }
    return sqlite3_declare_vtab(database, g_string_append_c(declaration, ')')->str);
}

void column_from_declared_type(struct sql_column *column, const char *declared)
{
    const char *bracket = declared ? strchr(declared, '(') : NULL;
    if (!bracket)
        return;
    for (size_t type = 0; type < G_N_ELEMENTS(type_names); type++)
        if (g_str_has_prefix(declared, type_names[type]))
            column->type = (enum sql_type)type;
    column->is_flag = g_str_has_prefix(declared, flag_type_name);
    column->unit = (enum unit)g_ascii_strtoull(bracket + 1, NULL, 10);
}
