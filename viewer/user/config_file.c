#include "viewer/user/config_file.h"

#include "index/text/escape.h"
#include "viewer/user/document.h"

#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define ENOUGH_SAID "There are more mistakes.\n"

enum {
    FORMAT_VERSION = 1,
    LONGEST_LINE_BYTES = 500,
    MOST_MISTAKE_BYTES = 8000
};

char *config_path(const char *name)
{
    return g_build_filename(g_get_user_config_dir(), "tine", name, NULL);
}

static void note(GString *mistakes, const char *text)
{
    if (g_str_has_suffix(mistakes->str, ENOUGH_SAID))
        return;
    append_safe_text(mistakes, text, strlen(text));
    g_string_append(mistakes, mistakes->len < MOST_MISTAKE_BYTES ? "\n" : "\n" ENOUGH_SAID);
}

bool config_file_reject(const struct config_file *file, unsigned line_number, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_strdup_printf("%s: line %u: %s", file->path, line_number, cause);
    note(file->mistakes, text);
    return false;
}

bool config_file_reject_word(const struct config_file *file, unsigned line_number, const char *kind,
                             const struct nearest *nearest)
{
    g_auto(Mistake) mistake = {0};
    mistake_set(&mistake, 0, 0, "there is no %s \"%s\"", kind, nearest->word);
    mistake_suggest(&mistake, nearest);
    return config_file_reject(file, line_number, "%s", mistake.message);
}

static void line_clear(struct config_line *line)
{
    g_free(line->section);
    g_free(line->name);
    g_free(line->value);
}

static char *unquoted(const char *value)
{
    size_t length = strlen(value);
    bool is_quoted = length > 2 && strchr("\"'", value[0]) && value[length - 1] == value[0];
    return is_quoted ? g_strndup(value + 1, length - 2) : g_strdup(value);
}

/* "#" and ";" are also keys, and "#" starts a colour, so a comment has a space on both sides. */
static char *without_comment(char *value)
{
    for (char *at = value; *at; at++) {
        if (g_ascii_isspace(at[0]) && (at[1] == '#' || at[1] == ';') && g_ascii_isspace(at[2])) {
            *at = '\0';
            break;
        }
    }
    return g_strchomp(value);
}

static void check_version(const struct config_file *file, unsigned number, const char *text)
{
    guint64 version;
    if (!g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT, &version, NULL))
        config_file_reject(file, number, "\"%s\" is no version; write %d", text, FORMAT_VERSION);
    else if (version > FORMAT_VERSION)
        config_file_reject(file, number, "format %s is for a newer tine; using what this one knows",
                           text);
}

static void add_line(struct config_file *file, unsigned number, const char *section, char *text)
{
    size_t name_length = strcspn(text, "=:");
    if (name_length == 0 || !text[name_length]) {
        config_file_reject(file, number, "expected \"name = value\"");
        return;
    }
    struct config_line line = {number, g_strdup(section),
                               g_strchomp(g_ascii_strdown(text, (gssize)name_length)),
                               unquoted(without_comment(g_strchug(text + name_length + 1)))};
    if (*section || strcmp(line.name, "version") != 0) {
        g_array_append_val(file->lines, line);
        return;
    }
    check_version(file, number, line.value);
    line_clear(&line);
}

static bool is_heading_of(const char *text, const char *section)
{
    g_autofree char *name = g_strndup(text + 1, strcspn(text + 1, "]"));
    return g_str_has_suffix(text, "]") && g_ascii_strcasecmp(g_strstrip(name), section) == 0;
}

static void add_lines(struct config_file *file, char **lines, const char *known_section)
{
    const char *section = ""; /* NULL in one that is unknown */
    for (unsigned number = 1; lines[number - 1]; number++) {
        g_autoptr(GString) line = g_string_new(lines[number - 1]);
        if (line->len <= LONGEST_LINE_BYTES)
            g_string_replace(line, NO_BREAK_SPACE, " ", 0); /* as pasted from a web page */
        char *text = g_strstrip(line->str);
        if (!*text || *text == '#' || *text == ';')
            continue;
        if (strlen(text) > LONGEST_LINE_BYTES) {
            config_file_reject(file, number, "longer than %d bytes", LONGEST_LINE_BYTES);
        } else if (*text == '[') {
            section = is_heading_of(without_comment(text), known_section) ? known_section : NULL;
            if (!section)
                config_file_reject(file, number, "skipped %s; the only section is [%s]", text,
                                   known_section);
        } else if (section) {
            add_line(file, number, section, text);
        }
    }
}

static struct config_file *file_new(const char *path, GString *mistakes)
{
    struct config_file file = {g_strdup(path),
                               g_array_new(false, false, sizeof(struct config_line)), mistakes};
    g_array_set_clear_func(file.lines, (GDestroyNotify)line_clear);
    return g_memdup2(&file, sizeof file);
}

struct config_file *config_file_parse(const char *path, const char *text, const char *section,
                                      GString *mistakes)
{
    struct config_file *file = file_new(path, mistakes);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    add_lines(file, lines, section);
    return file;
}

struct config_file *config_file_read(const char *path, const char *section, GString *mistakes)
{
    struct config_file *file = file_new(path, mistakes);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) lines = read_user_lines(path, &error);
    if (lines)
        add_lines(file, lines, section);
    else
        note(mistakes, error->message);
    return file;
}

void config_file_free(struct config_file *file)
{
    g_array_unref(file->lines);
    g_free(file->path);
    g_free(file);
}
