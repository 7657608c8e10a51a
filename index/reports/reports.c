#include "index/reports/reports.h"

#include "index/mistake.h"
#include "index/reports/header.h"
#include "index/resources.h"

#include <string.h>

#define BUILT_IN_FOLDER "index/reports/"
#define SUFFIX ".sql"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static char *name_of(const char *path)
{
    char *name = g_path_get_basename(path);
    name[strlen(name) - strlen(SUFFIX)] = '\0';
    return name;
}

static char *user_folder(void)
{
    return g_build_filename(g_get_user_config_dir(), "tine", "reports", NULL);
}

static struct report *find_exactly(const struct report_list *list, const char *name)
{
    for (unsigned i = 0; i < list->reports->len; i++) {
        struct report *report = list->reports->pdata[i];
        if (strcmp(report->name, name) == 0)
            return report;
    }
    return NULL;
}

static struct report *parse_built_in(const struct resource *resource)
{
    g_autofree char *name = name_of(resource->path);
    g_autoptr(GError) error = NULL;
    struct report *report = report_parse(name, NULL, resource->text, &error);
    if (!report)
        g_error("%s: %s", resource->path, error->message);
    return report;
}

static struct report *read_report(const char *path, GError **error)
{
    g_autofree char *name = name_of(path);
    g_autofree char *text = NULL;
    gsize length;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        fail(error, TINE_ERROR_FAILED, "it is not a regular file");
    else if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    else if (!g_utf8_validate_len(text, length, NULL))
        fail(error, TINE_ERROR_FAILED, "it is not UTF-8 text");
    else
        return report_parse(
            name, path,
            g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text, error);
    return NULL;
}

static void add_users(struct report_list *list, const char *path)
{
    g_autoptr(GError) error = NULL;
    struct report *report = read_report(path, &error);
    if (!report) {
        g_ptr_array_add(list->problems, g_strdup_printf("%s: %s", path, error->message));
        return;
    }
    g_ptr_array_remove(list->reports, find_exactly(list, report->name));
    g_ptr_array_add(list->reports, report);
}

static void add_user_folder(struct report_list *list)
{
    g_autofree char *folder = user_folder();
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &error);
    if (!entries && g_file_test(folder, G_FILE_TEST_EXISTS))
        g_ptr_array_add(list->problems, g_strdup_printf("%s: %s", folder, error->message));
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        if (entry[0] != '.' && g_str_has_suffix(entry, SUFFIX))
            add_users(list, path);
    }
}

static int compare_names(gconstpointer left, gconstpointer right)
{
    const struct report *const *one = left, *const *other = right;
    return strcmp((*one)->name, (*other)->name);
}

struct report_list *report_list_load(void)
{
    struct report_list *list = g_new(struct report_list, 1);
    list->reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    list->problems = g_ptr_array_new_with_free_func(g_free);
    for (const struct resource *resource = resources; resource->path; resource++)
        if (g_str_has_prefix(resource->path, BUILT_IN_FOLDER))
            g_ptr_array_add(list->reports, parse_built_in(resource));
    add_user_folder(list);
    g_ptr_array_sort(list->reports, compare_names);
    return list;
}

void report_list_free(struct report_list *list)
{
    g_ptr_array_unref(list->reports);
    g_ptr_array_unref(list->problems);
    g_free(list);
}

static void fail_unknown(const char *name, GError **error)
{
    g_autoptr(ReportList) list = report_list_load();
    struct nearest nearest = {.word = name};
    for (unsigned i = 0; i < list->reports->len; i++)
        nearest_offer(&nearest, ((const struct report *)list->reports->pdata[i])->name);
    if (nearest.name)
        fail(error, TINE_ERROR_USAGE, "there is no report named '%s'; did you mean %s?", name,
             nearest.name);
    else
        fail(error, TINE_ERROR_USAGE,
             "there is no report named '%s'; `tine report --list` shows them all", name);
}

/* A broken file also hides the built-in report that it was meant to replace. */
static struct report *load_by_name(const char *name, GError **error)
{
    g_autofree char *folder = user_folder();
    g_autofree char *path = g_strconcat(folder, G_DIR_SEPARATOR_S, name, SUFFIX, NULL);
    bool is_listed = *name && *name != '.' && !strchr(name, G_DIR_SEPARATOR);
    if (is_listed && g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
        g_autoptr(GError) cause = NULL;
        struct report *report = read_report(path, &cause);
        if (!report)
            fail(error, TINE_ERROR_FAILED, "%s: %s", path, cause->message);
        return report;
    }
    g_autofree char *built_in = g_strconcat(BUILT_IN_FOLDER, name, SUFFIX, NULL);
    for (const struct resource *resource = resources; resource->path; resource++)
        if (strcmp(resource->path, built_in) == 0)
            return parse_built_in(resource);
    fail_unknown(name, error);
    return NULL;
}

struct report *report_load(const char *name, struct sql_order order, GError **error)
{
    struct report *report = load_by_name(name, error);
    if (report) {
        g_autofree char *unordered = report->text;
        report->text = sql_ordered(unordered, order);
    }
    return report;
}
