#include "index/reports/header.h"

#include "index/mistake.h"

#include <string.h>

struct key {
    const char *name;
    /* False if the value is not what `expected` says. */
    bool (*read)(struct report *report, const struct key *key, const char *value);
    const char *expected;
    struct column_note note; /* for a key that lists columns */
};

static bool read_title(struct report *report, G_GNUC_UNUSED const struct key *key,
                       const char *value)
{
    g_free(report->title);
    report->title = g_strdup(value);
    return true;
}

static bool read_remedy(struct report *report, G_GNUC_UNUSED const struct key *key,
                        const char *value)
{
    g_autofree char *earlier = report->remedy;
    report->remedy = earlier ? g_strjoin(" ", earlier, value, NULL) : g_strdup(value);
    return true;
}

static bool read_layout(struct report *report, G_GNUC_UNUSED const struct key *key,
                        const char *value)
{
    report->is_form = strcmp(value, "form") == 0;
    return report->is_form || strcmp(value, "table") == 0;
}

static bool read_top(struct report *report, G_GNUC_UNUSED const struct key *key, const char *value)
{
    guint64 rows = 0;
    bool is_number = g_ascii_string_to_unsigned(value, 10, 1, G_MAXINT, &rows, NULL);
    report->top_rows = (unsigned)rows;
    return is_number;
}

static bool read_columns(struct report *report, const struct key *key, const char *value)
{
    g_auto(GStrv) items = g_strsplit(value, ",", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) names = g_strsplit(g_strstrip(*item), " named by ", 2);
        if (!names[0] || (names[1] && !key->note.is_secret))
            return false;
        struct column_note note = key->note;
        note.column = g_strdup(names[0]);
        note.named_by = g_strdup(names[1]);
        g_array_append_val(report->column_notes, note);
    }
    return true;
}

static const char column_list[] = "column names with commas between them";

static const struct key keys[] = {
    {"title", read_title, "some text", {0}},
    {"remedy", read_remedy, "some text", {0}},
    {"layout", read_layout, "form or table", {0}},
    {"top", read_top, "a number of rows", {0}},
    {"secret", read_columns, column_list, {.is_secret = true}},
    {"flag", read_columns, column_list, {.is_flag = true}},
    {"nanoseconds", read_columns, column_list, {.unit = UNIT_NANOSECONDS}},
    {"timestamp", read_columns, column_list, {.unit = UNIT_EPOCH_NANOSECONDS}},
    {"bytes", read_columns, column_list, {.unit = UNIT_BYTES}},
    {"bytes-per-second", read_columns, column_list, {.unit = UNIT_BYTES_PER_SECOND}},
    {"bits-per-second", read_columns, column_list, {.unit = UNIT_BITS_PER_SECOND}},
    {"hertz", read_columns, column_list, {.unit = UNIT_HERTZ}},
    {"fraction", read_columns, column_list, {.unit = UNIT_FRACTION}},
    {"address", read_columns, column_list, {.unit = UNIT_ADDRESS}},
};

/* A word that is far from every key starts an ordinary comment. */
static bool read_entry(struct report *report, const char *name, const char *value, GError **error)
{
    for (const struct key *key = keys; key < keys + G_N_ELEMENTS(keys); key++)
        if (strcmp(key->name, name) == 0)
            return (*value && key->read(report, key, value)) ||
                   fail(error, TINE_ERROR_FAILED, "%s takes %s", name, key->expected);
    struct nearest nearest = {.word = name};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        nearest_offer(&nearest, keys[i].name);
    return !nearest.name ||
           fail(error, TINE_ERROR_FAILED, "unknown key %s; did you mean %s?", name, nearest.name);
}

static bool read_comment(struct report *report, char *comment, GError **error)
{
    char *name = g_strstrip(comment);
    size_t length = strspn(name, G_CSET_a_2_z "-");
    if (length == 0 || name[length] != ':')
        return true;
    name[length] = '\0';
    return read_entry(report, name, g_strchug(name + length + 1), error);
}

static void clear_note(gpointer pointer)
{
    struct column_note *note = pointer;
    g_free(note->column);
    g_free(note->named_by);
}

static struct report *report_new(const char *name, const char *path, const char *text)
{
    struct report *report = g_new(struct report, 1);
    *report = (struct report){
        .name = g_strdup(name),
        .title = g_strdup(name),
        .text = g_strdup(text),
        .path = g_strdup(path),
        .column_notes = g_array_new(false, false, sizeof(struct column_note)),
    };
    g_array_set_clear_func(report->column_notes, clear_note);
    return report;
}

struct report *report_parse(const char *name, const char *path, const char *text, GError **error)
{
    g_autoptr(Report) report = report_new(name, path, text);
    for (unsigned number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strstrip(g_strndup(text, length));
        if (*line && !g_str_has_prefix(line, "--"))
            return g_steal_pointer(&report);
        if (*line && !read_comment(report, line + strlen("--"), error)) {
            g_prefix_error(error, "line %u: ", number);
            return NULL;
        }
        text += length + (text[length] == '\n');
    }
    fail(error, TINE_ERROR_FAILED, "there is no query in it");
    return NULL;
}

void report_free(struct report *report)
{
    g_free(report->name);
    g_free(report->title);
    g_free(report->text);
    g_free(report->path);
    g_free(report->remedy);
    g_array_unref(report->column_notes);
    g_free(report);
}
