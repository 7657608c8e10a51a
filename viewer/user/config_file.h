/*
 * The form of the config and of themes: "name = value" lines under "[section]" headings. A wrong
 * line is noted and skipped, so that a typo never keeps the user from a trace. "version" before the
 * first heading gives the format, and is 1 if absent.
 */
#pragma once

#include "index/mistake.h"

struct config_line {
    unsigned number;
    char *section, *name; /* in lower case; the section is "" before the first heading */
    char *value;
};

struct config_file {
    char *path;
    GArray *lines;     /* struct config_line */
    GString *mistakes; /* borrowed; gets a line for each */
};

/* $XDG_CONFIG_HOME/tine/NAME */
char *config_path(const char *name);

/* Both give a file, with no lines if it cannot be read. `section` is the one that it may have. */
struct config_file *config_file_read(const char *path, const char *section, GString *mistakes);
struct config_file *config_file_parse(const char *path, const char *text, const char *section,
                                      GString *mistakes);
void config_file_free(struct config_file *file);

static inline const struct config_line *config_file_line(const struct config_file *file,
                                                         unsigned place)
{
    return &g_array_index(file->lines, struct config_line, place);
}

/* Notes "PATH: line N: ...", and returns false. */
bool config_file_reject(const struct config_file *file, unsigned line_number, const char *format,
                        ...) G_GNUC_PRINTF(3, 4);

/* The same for a word that names no `kind`, with the nearest that does. */
bool config_file_reject_word(const struct config_file *file, unsigned line_number, const char *kind,
                             const struct nearest *nearest);

typedef struct config_file ConfigFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ConfigFile, config_file_free)
