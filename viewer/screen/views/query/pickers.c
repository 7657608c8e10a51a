/* The Query view's lists: reports, the schema, history and completions. */
#include "index/reports/reports.h"
#include "viewer/screen/views/query/state.h"
#include "viewer/screen/widgets/picker.h"

struct query_picker {
    struct picker picker;
    struct query_view *query;
    GPtrArray *texts;  /* what each item stands for */
    size_t start, end; /* the bytes of the editor's text that one replaces */
};

static void clear(struct picker *picker)
{
    g_ptr_array_unref(((struct query_picker *)picker)->texts);
}

static struct query_picker *open_list(struct query_view *query, struct app *app,
                                      const struct picker_ops *ops, const char *title)
{
    struct query_picker *list = g_new(struct query_picker, 1);
    *list = (struct query_picker){.query = query,
                                  .texts = g_ptr_array_new_with_free_func(g_free),
                                  .start = query->editor.caret,
                                  .end = query->editor.caret};
    picker_open(&list->picker, app, ops, title);
    return list;
}

static void add(struct query_picker *list, const char *name, const char *detail, const char *text)
{
    picker_add(&list->picker, name, detail);
    g_ptr_array_add(list->texts, g_strdup(text));
}

static void insert_item(struct picker *picker, struct app *app, unsigned item)
{
    struct query_picker *list = (struct query_picker *)picker;
    query_edit(list->query, list->start, list->end, list->texts->pdata[item]);
    app_close_overlay(app, &picker->overlay);
}

static bool insert_on_tab(struct picker *picker, struct app *app, gunichar key)
{
    if (key != PRESS_TAB || picker_current(picker) < 0)
        return false;
    insert_item(picker, app, (unsigned)picker_current(picker));
    return true;
}

static const struct picker_ops inserting_ops = {.choose = insert_item,
                                                .key = insert_on_tab,
                                                .clear = clear,
                                                .footer = "Enter insert  Esc close"};

void query_pick_completion(struct query_view *query, struct app *app,
                           const struct sql_completion *completion)
{
    struct query_picker *list = open_list(query, app, &inserting_ops, "Complete");
    list->start = completion->start;
    list->end = completion->end;
    for (unsigned i = 0; i < completion->choices->len; i++) {
        const struct sql_choice *choice = &g_array_index(completion->choices, struct sql_choice, i);
        add(list, choice->spelling, choice->description, choice->spelling);
    }
}

void query_pick_history(struct query_view *query, struct app *app)
{
    struct query_picker *list = open_list(query, app, &inserting_ops, "History");
    list->start = 0;
    list->end = query->editor.text->len;
    for (unsigned i = query->history.entries->len; i > 0; i--) {
        g_autofree char *line =
            g_strdelimit(g_strdup(query->history.entries->pdata[i - 1]), "\n", ' ');
        add(list, "", line, query->history.entries->pdata[i - 1]);
    }
}

static void run_report(struct picker *picker, struct app *app, unsigned item)
{
    query_ask(((struct query_picker *)picker)->query, NULL, picker->names->pdata[item]);
    app_close_overlay(app, &picker->overlay);
}

void query_pick_report(struct query_view *query, struct app *app)
{
    static const struct picker_ops ops = {.choose = run_report,
                                          .key = insert_on_tab,
                                          .clear = clear,
                                          .footer = "Enter run  Tab edit its SQL  Esc close"};
    struct query_picker *list = open_list(query, app, &ops, "Reports");
    g_autoptr(ReportList) reports = report_list_load();
    list->start = 0;
    list->end = query->editor.text->len;
    for (unsigned i = 0; i < reports->reports->len; i++) {
        const struct report *report = reports->reports->pdata[i];
        add(list, report->name, report->title, g_strchomp(report->text));
    }
    if (reports->problems->len > 0)
        app_say(app, ROLE_WARNING, "%s", (const char *)reports->problems->pdata[0]);
}

static const char *kind_name(const struct sql_column *column)
{
    static const char *const types[] = {
        [SQL_NULL] = "any", [SQL_INTEGER] = "integer", [SQL_REAL] = "real", [SQL_TEXT] = "text"};
    if (column->is_flag)
        return "0 or 1";
    if (column->unit == UNIT_NANOSECONDS || column->unit == UNIT_EPOCH_NANOSECONDS)
        return column->unit == UNIT_NANOSECONDS ? "ns" : "time";
    return column->unit == UNIT_BYTES ? "bytes" : types[column->type];
}

/* The first item is a query for the whole table. */
static void choose_column(struct picker *picker, struct app *app, unsigned item)
{
    struct query_picker *list = (struct query_picker *)picker;
    if (item == 0) {
        list->start = 0;
        list->end = list->query->editor.text->len;
    }
    insert_item(picker, app, item);
    if (item == 0)
        query_submit(list->query, app);
}

static void pick_column(struct query_view *query, struct app *app,
                        const struct sql_table_entry *table)
{
    static const struct picker_ops ops = {choose_column, .clear = clear,
                                          .footer = "Enter insert  Esc close"};
    g_autofree char *table_name = sql_quote(table->name);
    g_autofree char *everything = g_strconcat("SELECT * FROM ", table_name, NULL);
    struct query_picker *list = open_list(query, app, &ops, table_name);
    add(list, "*", "Show the whole table", everything);
    const GArray *columns = sql_table_columns(query->schema, table);
    for (unsigned i = 0; i < columns->len; i++) {
        const struct sql_column *column =
            &g_array_index(columns, struct sql_column_entry, i).column;
        g_autofree char *name = sql_quote(column->name);
        g_autofree char *detail =
            g_strdup_printf("%-8s %s", kind_name(column), column->description ?: "");
        add(list, name, detail, name);
    }
}

static void choose_table(struct picker *picker, struct app *app, unsigned item)
{
    struct query_picker *list = (struct query_picker *)picker;
    const GArray *tables = sql_tables(query_schema(list->query, app));
    app_close_overlay(app, &picker->overlay);
    for (unsigned i = 0; i < tables->len; i++) {
        const struct sql_table_entry *table = &g_array_index(tables, struct sql_table_entry, i);
        g_autofree char *name = sql_quote(table->name);
        if (strcmp(name, list->texts->pdata[item]) == 0)
            pick_column(list->query, app, table);
    }
}

static void add_tables(struct query_picker *list, const GArray *tables, bool are_empty)
{
    for (unsigned i = 0; i < tables->len; i++) {
        const struct sql_table_entry *table = &g_array_index(tables, struct sql_table_entry, i);
        if ((table->type && table->type->count == 0) != are_empty)
            continue;
        g_autofree char *name = sql_quote(table->name);
        g_autofree char *detail = g_strdup_printf(
            "%10s  %s", table->type ? spell_count((int64_t)table->type->count).text : "",
            table->description ?: "");
        add(list, table->name, detail, name);
    }
}

void query_pick_table(struct query_view *query, struct app *app)
{
    static const struct picker_ops ops = {.choose = choose_table,
                                          .key = insert_on_tab,
                                          .clear = clear,
                                          .footer =
                                              "Enter columns  Tab insert its name  Esc close"};
    struct query_picker *list = open_list(query, app, &ops, "Tables");
    add_tables(list, sql_tables(query_schema(query, app)), false);
    add_tables(list, sql_tables(query_schema(query, app)), true);
}
