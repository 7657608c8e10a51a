#include "index/sql/statement.h"

#include "index/secrets.h"
#include "index/sql/functions.h"

static int authorize(G_GNUC_UNUSED void *data, int action, const char *object, const char *detail,
                     G_GNUC_UNUSED const char *schema, G_GNUC_UNUSED const char *view)
{
    bool is_refused = (action == SQLITE_PRAGMA && strcmp(object, "table_info") != 0) ||
                      action == SQLITE_ATTACH ||
                      (action == SQLITE_FUNCTION && sql_function_is_refused(detail));
    return is_refused ? SQLITE_DENY : SQLITE_OK;
}

/* Comes before SQLite sees the text, since some statements act as they are compiled. */
static bool is_one_query(const GArray *tokens, struct mistake *mistake)
{
    static const char *const explainers[] = {"EXPLAIN", "QUERY", "PLAN", NULL};
    static const char *const starters[] = {"SELECT", "WITH", "VALUES", NULL};
    const struct token *token = tokens_first(tokens);
    while (token_is_among(token, explainers) || token_is(token, ";"))
        token++;
    if (!token->kind)
        return mistake_set(mistake, 0, 0, "the query is empty; try SELECT * FROM event_types");
    if (!token_is_among(token, starters)) {
        g_autofree char *word = g_ascii_strup(token->text, -1);
        struct nearest nearest = {.word = word};
        if (token->kind == TOKEN_WORD)
            nearest_offer(&nearest, starters[0]);
        mistake_set(mistake, token->offset, token->length, READ_ONLY_MESSAGE);
        mistake_suggest(mistake, &nearest);
        return false;
    }
    for (; token->kind; token++)
        if (token_is(token, ";") && token[1].kind && !token_is(token + 1, ";"))
            return mistake_set(mistake, token[1].offset, token[1].length,
                               "only one statement can be run at a time");
    return true;
}

static bool is_bound(const struct sql_statement *statement, const char *name)
{
    for (unsigned i = 0; i < statement->bindings->len; i++) {
        const struct binding *binding = statement->bindings->pdata[i];
        if (g_ascii_strcasecmp(binding->token->text, name) == 0)
            return true;
    }
    return false;
}

static bool bind_table(struct sql_statement *statement, const struct token *token)
{
    struct binding *binding = token && !is_bound(statement, token->text)
                                  ? binding_new(statement->session, statement->tokens, token)
                                  : NULL;
    if (binding) {
        g_ptr_array_add(statement->bindings, binding);
        binding_register(binding, statement->database);
    }
    return binding != NULL;
}

static bool compile(struct sql_statement *statement)
{
    return sqlite3_prepare_v2(statement->database, statement->text, -1, &statement->compiled,
                              NULL) == SQLITE_OK;
}

/* Keeps the column, which reads as NULL, if it gets the compiler past that place. */
static bool try_absent_column(struct sql_statement *statement, struct binding *binding,
                              const struct token *name)
{
    if (binding->fixed != &events_table || (binding->table && !binding->table->type) ||
        schema_find_column(binding->columns, name->text))
        return false;
    struct sql_column_entry entry = {.column.name = name->text, .field = name->text};
    g_array_append_val(binding->columns, entry);
    binding_register(binding, statement->database);
    if (compile(statement))
        return true;
    const struct token *missing = statement_missing_column(statement);
    bool is_join = g_str_has_prefix(sqlite3_errmsg(statement->database), "cannot join");
    if (missing && (missing != name || is_join))
        return true;
    g_array_set_size(binding->columns, binding->columns->len - 1);
    binding_register(binding, statement->database);
    return false;
}

/* SQLite does not say which table lacks it, so each is tried, starting with the next FROM. */
static bool add_absent_column(struct sql_statement *statement)
{
    const struct token *name = statement_missing_column(statement);
    if (!name)
        return false;
    const GPtrArray *bindings = statement->bindings;
    unsigned first = 0;
    while (first < bindings->len && ((struct binding *)bindings->pdata[first])->token < name)
        first++;
    for (unsigned i = 0; i < bindings->len; i++)
        if (try_absent_column(statement, bindings->pdata[(first + i) % bindings->len], name))
            return true;
    compile(statement); /* brings back the first error */
    return false;
}

static bool bind_and_compile(struct sql_statement *statement, struct mistake *mistake)
{
    g_autoptr(GPtrArray) tables = tokens_tables(statement->tokens);
    for (unsigned i = 0; i < tables->len; i++)
        bind_table(statement, tables->pdata[i]);
    for (const struct token *token = tokens_first(statement->tokens); token->kind; token++)
        if (token_is(token, "pragma_table_info") && token_is(token + 1, "(") &&
            token[2].kind == TOKEN_STRING)
            bind_table(statement, token + 2);
    /* A WITH table hides one of ours only in its own part of the query. */
    while (!compile(statement) && bind_table(statement, statement_missing_table(statement)))
        continue;
    while (!statement->compiled && statement->session->options.is_lenient &&
           add_absent_column(statement))
        continue;
    if (!statement->compiled)
        statement_explain(statement, mistake);
    else if (!sqlite3_stmt_readonly(statement->compiled))
        return mistake_set(mistake, 0, 0, READ_ONLY_MESSAGE);
    return statement->compiled != NULL;
}

static void describe_columns(struct sql_statement *statement)
{
    statement->columns = g_new0(struct sql_column, sql_column_count(statement));
    statement->masks = g_new0(struct mask, sql_column_count(statement));
    for (int i = 0; i < sqlite3_column_count(statement->compiled); i++) {
        statement->columns[i].name = g_string_chunk_insert(
            statement->session->names, sqlite3_column_name(statement->compiled, i));
        column_from_declared_type(&statement->columns[i],
                                  sqlite3_column_decltype(statement->compiled, i));
    }
    statement_infer_units(statement);
}

static struct sql_statement *prepare(struct sql_session *session, const char *text,
                                     struct mistake *mistake)
{
    g_autoptr(SqlStatement) statement = g_new(struct sql_statement, 1);
    *statement = (struct sql_statement){
        .session = session,
        .text = g_strdup(text),
        .tokens = sql_tokens(text),
        .bindings = g_ptr_array_new_with_free_func((GDestroyNotify)binding_free),
        .database = session_connect(session),
        .made_texts = g_ptr_array_new_with_free_func(g_free)};
    sqlite3_set_authorizer(statement->database, authorize, NULL);
    if (!is_one_query(statement->tokens, mistake) || !bind_and_compile(statement, mistake))
        return NULL;
    describe_columns(statement);
    return g_steal_pointer(&statement);
}

/* Mistakes and the names of columns come from the text as it was typed. */
struct sql_statement *sql_prepare(struct sql_session *session, const char *text,
                                  struct mistake *mistake)
{
    g_autoptr(SqlStatement) typed = prepare(session, text, mistake);
    g_autofree char *spelled = spell_end_times(session, text);
    g_auto(Mistake) ignored = {0};
    struct sql_statement *quicker =
        typed && strcmp(spelled, text) != 0 ? prepare(session, spelled, &ignored) : NULL;
    if (!quicker)
        return g_steal_pointer(&typed);
    for (unsigned i = 0; i < sql_column_count(quicker); i++)
        quicker->columns[i].name = typed->columns[i].name;
    return quicker;
}

void sql_statement_free(struct sql_statement *statement)
{
    sqlite3_finalize(statement->compiled);
    sqlite3_close(statement->database);
    g_ptr_array_unref(statement->bindings);
    g_ptr_array_unref(statement->made_texts);
    g_array_unref(statement->tokens);
    g_free(statement->columns);
    g_free(statement->masks);
    g_free(statement->text);
    g_free(statement);
}

unsigned sql_column_count(const struct sql_statement *statement)
{
    return (unsigned)sqlite3_column_count(statement->compiled);
}

struct sql_column *sql_column(struct sql_statement *statement, unsigned column)
{
    return &statement->columns[column];
}

void sql_mask_column(struct sql_statement *statement, unsigned column, int name_column)
{
    statement->masks[column] = (struct mask){true, name_column};
    statement->columns[column].type = SQL_NULL;
}

enum sql_step sql_step(struct sql_statement *statement, GError **error)
{
    if (statement->made_texts->len > 0)
        g_ptr_array_set_size(statement->made_texts, 0);
    int status = sqlite3_step(statement->compiled);
    if (progress_is_cancelled(statement->session->subject.progress))
        fail(error, TINE_ERROR_CANCELLED, "the query was cancelled");
    else if (status == SQLITE_ROW || status == SQLITE_DONE)
        return status == SQLITE_ROW ? SQL_ROW : SQL_DONE;
    else
        fail(error, TINE_ERROR_FAILED, "%s", sqlite3_errmsg(statement->database));
    return SQL_FAILED;
}

static struct sql_cell blob_cell(struct sql_statement *statement, sqlite3_value *value)
{
    const uint8_t *bytes = sqlite3_value_blob(value);
    GString *digits = g_string_new("");
    for (int i = 0; i < sqlite3_value_bytes(value); i++)
        g_string_append_printf(digits, "%02X", bytes[i]);
    char *text = g_string_free(digits, false);
    g_ptr_array_add(statement->made_texts, text);
    return sql_string(text);
}

static inline struct sql_cell plain_cell(struct sql_statement *statement, unsigned column)
{
    sqlite3_value *value = sqlite3_column_value(statement->compiled, (int)column);
    const char *bytes;
    switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        return sql_integer(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
        return sql_real(sqlite3_value_double(value));
    case SQLITE_TEXT:
        bytes = sqlite3_value_blob(value); /* asking for text would copy it, to terminate it */
        return sql_text((struct text){bytes ?: "", (size_t)sqlite3_value_bytes(value)});
    case SQLITE_BLOB:
        return blob_cell(statement, value);
    default:
        return sql_null();
    }
}

static char *text_of(struct sql_cell cell)
{
    return cell.type == SQL_TEXT ? g_strndup(cell.text.bytes, cell.text.length) : NULL;
}

/* A number has no telling shape, so any stands for it. It stays a number unless it is hidden. */
static struct sql_cell masked_cell(struct sql_statement *statement, unsigned column)
{
    struct sql_cell cell = plain_cell(statement, column);
    if (cell.type == SQL_NULL)
        return cell;
    int name_column = statement->masks[column].name_column;
    g_autofree char *name =
        name_column >= 0 ? text_of(plain_cell(statement, (unsigned)name_column)) : NULL;
    g_autofree char *text = text_of(cell);
    char *masked = secrets_mask_named(name, text ?: "0");
    g_ptr_array_add(statement->made_texts, masked);
    return text || strcmp(masked, SECRET_MASK) == 0 ? sql_string(masked) : cell;
}

struct sql_cell sql_cell(struct sql_statement *statement, unsigned column)
{
    return statement->masks[column].is_on ? masked_cell(statement, column)
                                          : plain_cell(statement, column);
}
