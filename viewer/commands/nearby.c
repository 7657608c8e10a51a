#include "viewer/commands/nearby.h"

#include "parser/live/process.h"
#include "parser/local/jvms.h"
#include "parser/local/peek.h"
#include "viewer/output/message.h"
#include "viewer/output/shell.h"

#include <sys/stat.h>

#define START_RECORDING "jcmd %d JFR.start settings=profile maxage=1h"

enum {
    MOST_FILES_PEEKED = 500, /* the newest; each costs a read */
    MOST_FILES_LISTED = 20
};

bool nearby_add_jvm(struct invocation *invocation, GPtrArray *paths, GError **error)
{
    const char *text = invocation_option(invocation, OPTION_PID);
    gint64 number;
    if (!g_ascii_string_to_signed(text, 10, 1, INT32_MAX, &number, NULL))
        return fail_at_word(error, options[OPTION_PID].name, text, "not a process id", NULL);
    int pid = (int)number;
    g_autoptr(LocalJvm) jvm = local_jvm_find(pid, error);
    if (!jvm)
        return false;
    if (!jvm->repository && jvm->logs->len == 0)
        return fail(error, TINE_ERROR_FAILED,
                    "JVM %d is not recording to disk; this would start it: " START_RECORDING, pid,
                    pid);
    if (jvm->repository)
        g_ptr_array_add(paths, g_steal_pointer(&jvm->repository));
    else
        tell("JVM %d writes a log but is not recording; this would start it: " START_RECORDING, pid,
             pid);
    while (jvm->logs->len > 0)
        g_ptr_array_add(paths, g_ptr_array_steal_index(jvm->logs, 0));
    g_ptr_array_extend(invocation->arguments.operands, paths, NULL, NULL);
    return true;
}

static void add_row(struct result *result, const char *command, const char *what,
                    struct sql_cell size)
{
    result_add_row(result, (struct sql_cell[]){text_cell(command), text_cell(what), size});
}

static void list_jvms(struct result *result)
{
    g_autoptr(GPtrArray) jvms = local_jvms();
    for (unsigned i = 0; i < jvms->len; i++) {
        const struct local_jvm *jvm = jvms->pdata[i];
        const char *doing = jvm->repository ? "recording" : jvm->logs->len > 0 ? "logging" : NULL;
        g_autofree char *command = g_strdup_printf("tine --pid %d", (int)jvm->pid);
        g_autofree char *what = doing ? g_strdup_printf("%s, %s now", jvm->program, doing) : NULL;
        if (what)
            add_row(result, command, what, text_cell(NULL));
    }
}

struct entry {
    char *name;
    struct stat status;
};

static void entry_clear(struct entry *entry)
{
    g_free(entry->name);
}

static int newest_first(gconstpointer left_pointer, gconstpointer right_pointer)
{
    const struct entry *left = left_pointer;
    const struct entry *right = right_pointer;
    if (left->status.st_mtime != right->status.st_mtime)
        return left->status.st_mtime > right->status.st_mtime ? -1 : 1;
    return strcmp(left->name, right->name);
}

static GArray *read_entries(void)
{
    GArray *entries = g_array_new(false, false, sizeof(struct entry));
    g_array_set_clear_func(entries, (GDestroyNotify)entry_clear);
    g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
    struct stat status;
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (stat(name, &status) == 0 && (S_ISREG(status.st_mode) || repository_pid(name)))
            g_array_append_val(entries, ((struct entry){g_strdup(name), status}));
    g_array_sort(entries, newest_first);
    return entries;
}

/* A name that could pass for a command or an option gets its folder. */
static char *command_for(const char *name)
{
    g_autofree char *path = g_strconcat(*name == '-' || !strchr(name, '.') ? "./" : "", name, NULL);
    g_autofree char *word = shell_word(path);
    return g_strconcat("tine ", word, NULL);
}

/* Returns whether it looked at them all. */
static bool list_files(struct result *result)
{
    g_autoptr(GArray) entries = read_entries();
    unsigned next = 0;
    for (unsigned listed = 0;
         next < MIN(entries->len, MOST_FILES_PEEKED) && listed < MOST_FILES_LISTED; next++) {
        const struct entry *entry = &g_array_index(entries, struct entry, next);
        const struct format *format = peek_format(entry->name);
        g_autofree char *command = command_for(entry->name);
        if (format)
            add_row(result, command, format->name, integer_cell(entry->status.st_size));
        else if (S_ISDIR(entry->status.st_mode))
            add_row(result, command, "jfr repository", text_cell(NULL));
        listed += format || S_ISDIR(entry->status.st_mode);
    }
    return next == entries->len;
}

void nearby_list(struct invocation *invocation)
{
    static const struct sql_column columns[] = {
        {.name = "command"}, {.name = "opens"}, {.name = "size", .unit = UNIT_BYTES}};
    g_autoptr(Result) result = invocation_new_result(invocation);
    result_add_columns(result, columns, G_N_ELEMENTS(columns));
    list_jvms(result);
    bool is_whole = list_files(result);
    bool is_empty = result_row_count(result) == 0;
    if (!is_empty || invocation->format != RESULT_TABLE)
        result_finish(result);
    if (!is_whole)
        invocation_tell(invocation, "only the newest files in this folder were looked at");
    else if (is_empty)
        invocation_tell(invocation, "no JVM of yours is recording, and this folder has no trace; "
                                    "usage: tine [OPTIONS] TRACE... (see --help)");
}
