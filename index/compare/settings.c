#include "index/compare/settings.h"

#include "index/mistake.h"
#include "index/query/moment.h"
#include "index/reports/reports.h"

static char *cell_text(struct sql_cell cell)
{
    if (cell.type == SQL_INTEGER)
        return g_strdup_printf("%" G_GINT64_FORMAT, cell.integer);
    if (cell.type == SQL_TEXT)
        return g_strndup(cell.text.bytes, cell.text.length);
    GString *text = g_string_new(NULL);
    if (cell.type == SQL_REAL)
        append_shortest_real(text, cell.real, false);
    return g_string_free(text, false);
}

/* From the first column to the second; later rows win. A NULL statement has no rows. */
static GHashTable *read_table(struct sql_statement *statement)
{
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    while (statement && sql_column_count(statement) >= 2 && sql_step(statement, NULL) == SQL_ROW) {
        g_autofree char *key = cell_text(sql_cell(statement, 0));
        /* A setting's key is a type's name, a '#' and its own name. */
        char *setting = strrchr(key, '#');
        g_autofree char *type = g_strndup(key, setting ? (size_t)(setting - key) : strlen(key));
        g_hash_table_insert(table, g_strconcat(current_type_name(type), setting, NULL),
                            cell_text(sql_cell(statement, 1)));
    }
    return table;
}

GHashTable *settings_read(const struct snapshot *snapshot)
{
    /* A type counts as enabled if it ever was. */
    static const char query[] =
        "SELECT settingFor || '#' || name, value FROM \"jdk.ActiveSetting\""
        " GROUP BY settingFor, name, value ORDER BY value = 'true', max(ts)";
    g_autoptr(SqlSession) session =
        sql_open(snapshot, &SELECT_ALL, &(struct sql_options){.is_lenient = true}, NULL);
    g_auto(Mistake) mistake = {0};
    g_autoptr(SqlStatement) statement = sql_prepare(session, query, &mistake);
    return read_table(statement);
}

const char *setting_text(GHashTable *settings, const char *type, const char *name)
{
    g_autofree char *key = g_strconcat(current_type_name(type), "#", name, NULL);
    return g_hash_table_lookup(settings, key);
}

int64_t setting_span(GHashTable *settings, const char *type, const char *name)
{
    const char *text = setting_text(settings, type, name);
    if (!text || !*text)
        return 0;
    g_autoptr(GString) span = g_string_new(text);
    g_string_replace(span, " ", "", 0);
    if (g_ascii_isdigit(text[strlen(text) - 1]))
        g_string_append(span, "ns");
    int64_t nanoseconds;
    return span_parse(span->str, &nanoseconds) ? nanoseconds : 0;
}

GHashTable *flags_read(const struct snapshot *snapshot)
{
    g_autoptr(ReportList) reports = report_list_load();
    const struct report *report = report_find(reports, "jvm-flags", NULL);
    g_autoptr(ReportRun) run =
        report ? report_start(report, snapshot, &SELECT_ALL, true, NULL, NULL) : NULL;
    return read_table(run ? run->statement : NULL);
}
