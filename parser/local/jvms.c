#include "parser/local/jvms.h"

#include "parser/hotspot_log/reader.h"
#include "parser/live/process.h"
#include "parser/local/peek.h"

#include <string.h>

/* The JVM keeps its newest chunk open. NULL if the file is not one. */
static char *repository_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    bool is_chunk = g_str_has_suffix(path, ".jfr") || g_str_has_suffix(path, ".part");
    return is_chunk && repository_pid(folder) ? g_steal_pointer(&folder) : NULL;
}

/* All that the JVM took options from, a word a line. */
static char *options_text(pid_t pid, char **words)
{
    static const char *const variables[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
                                            "_JAVA_OPTIONS"};
    g_autofree char *line = g_strjoinv("\n", words);
    GString *text = g_string_new(line);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        g_autofree char *value = process_variable(pid, variables[i]);
        if (value)
            g_string_append_printf(text, "\n%s", g_strdelimit(value, " ", '\n'));
    }
    return g_string_free(text, false);
}

/* Whether an option sends GC or safepoint lines to a file of this name, which may be empty yet. */
static bool is_named_as_log(const char *path, const char *options)
{
    g_autoptr(GRegex) option = g_regex_new(
        "^-X(?:loggc|log:[^:\n]*(?:gc|safepoint)[^:\n]*):(?:file=)?\"?(?:[^:\n]*/)?([^:\"\n]+)",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(option, options, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *spelled = g_match_info_fetch(match, 1);
        g_autoptr(GString) pattern = g_string_new(spelled);
        g_string_replace(pattern, "%p", "*", 0);
        g_string_replace(pattern, "%t", "*", 0);
        if (g_pattern_match_simple(pattern->str, name) ||
            g_pattern_match_simple(g_string_append(pattern, ".*.current")->str, name))
            return true;
    }
    return false;
}

static char *program_of(char **words)
{
    static const char *const with_value[] = {"-cp",
                                             "-classpath",
                                             "--class-path",
                                             "-p",
                                             "--module-path",
                                             "--add-modules",
                                             "--add-opens",
                                             "--add-exports",
                                             "--add-reads",
                                             "--source",
                                             NULL};
    for (char **word = words + (*words != NULL); *word; word++) {
        if (g_strv_contains(with_value, *word) && word[1])
            word++;
        else if (**word != '-' && **word != '@')
            return g_path_get_basename(*word);
    }
    return g_path_get_basename(*words ? *words : "?");
}

static void sort_files(struct local_jvm *jvm, const GPtrArray *files, const char *options)
{
    for (unsigned i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];
        g_autofree char *repository = repository_of(path);
        if (repository && !jvm->repository)
            jvm->repository = g_steal_pointer(&repository);
        else if (!repository &&
                 (is_named_as_log(path, options) || peek_format(path) == &hotspot_log_format))
            g_ptr_array_add(jvm->logs, g_strdup(path));
    }
}

/* A native image loads no such library, but its repository gives it away. */
static bool is_jvm(pid_t pid, const GPtrArray *files)
{
    for (unsigned i = 0; i < files->len; i++) {
        g_autofree char *repository = repository_of(files->pdata[i]);
        if (repository)
            return true;
    }
    return process_maps(pid, "/libjvm.so");
}

struct local_jvm *local_jvm_find(pid_t pid, GError **error)
{
    g_autoptr(GPtrArray) files = process_written_files(pid, error);
    if (!files)
        return NULL;
    g_auto(GStrv) words = process_words(pid);
    if (!words || !is_jvm(pid, files)) {
        fail(error, TINE_ERROR_FAILED,
             "process %d is not a JVM; tine alone lists those that are recording", (int)pid);
        return NULL;
    }
    struct local_jvm *jvm = g_new(struct local_jvm, 1);
    *jvm =
        (struct local_jvm){pid, program_of(words), .logs = g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *options = options_text(pid, words);
    sort_files(jvm, files, options);
    return jvm;
}

void local_jvm_free(struct local_jvm *jvm)
{
    g_ptr_array_unref(jvm->logs);
    g_free(jvm->repository);
    g_free(jvm->program);
    g_free(jvm);
}

GPtrArray *local_jvms(void)
{
    GPtrArray *jvms = g_ptr_array_new_with_free_func((GDestroyNotify)local_jvm_free);
    g_autoptr(GArray) pids = list_processes();
    for (unsigned i = 0; i < pids->len; i++) {
        struct local_jvm *jvm = local_jvm_find(g_array_index(pids, pid_t, i), NULL);
        if (jvm)
            g_ptr_array_add(jvms, jvm);
    }
    return jvms;
}
