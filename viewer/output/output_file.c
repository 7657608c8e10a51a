#include "viewer/output/output_file.h"

#include "parser/local/linux.h"

#include "parser/input.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NEW_FILE_MODE = 0666
};

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};

/* What a signal must remove. It is never freed, since a handler may run on any thread. */
static char doomed_path[PATH_MAX];

/* Such as the viewer's, which put the terminal back. */
static struct sigaction old_actions[G_N_ELEMENTS(ending_signals)];
static volatile sig_atomic_t has_old_actions;

static void restore_signals(void)
{
    for (size_t i = 0; has_old_actions && i < G_N_ELEMENTS(ending_signals); i++)
        sigaction(ending_signals[i], &old_actions[i], NULL);
    has_old_actions = false;
}

static void on_ending_signal(int number)
{
    unlink(doomed_path);
    restore_signals();
    (void)raise(number);
}

/* A signal that is ignored, as under nohup, stays so. */
static void remove_on_signal(const char *path)
{
    g_strlcpy(doomed_path, path, sizeof doomed_path);
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
        sigaction(ending_signals[i], NULL, &old_actions[i]);
    has_old_actions = true;
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
        if (old_actions[i].sa_handler != SIG_IGN)
            sigaction(ending_signals[i], &(struct sigaction){.sa_handler = on_ending_signal}, NULL);
}

static bool is_at(const struct stat *file, const char *operand)
{
    struct stat other;
    return (strcmp(operand, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(operand, &other)) == 0 &&
           other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static bool is_read_for(const struct stat *file, const char *operand)
{
    g_autoptr(GPtrArray) paths = input_list_files(operand, NULL);
    for (unsigned i = 0; paths && i < paths->len; i++)
        if (is_at(file, paths->pdata[i]))
            return true;
    return is_at(file, operand);
}

static bool file_spares(const char *name, const struct stat *file, const char *const *inputs,
                        GError **error)
{
    for (; *inputs; inputs++)
        if (is_read_for(file, *inputs))
            return fail(error, TINE_ERROR_USAGE,
                        "%s would overwrite the input %s; write to another file", name, *inputs);
    return true;
}

bool names_standard_output(const char *path)
{
    struct stat status;
    return !path || strcmp(path, "-") == 0 ||
           (fstat(STDOUT_FILENO, &status) == 0 && is_at(&status, path));
}

bool standard_output_spares(const char *const *inputs, GError **error)
{
    struct stat status;
    return fstat(STDOUT_FILENO, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
           file_spares("standard output", &status, inputs, error);
}

/* A new file in an input folder would be read as a trace the next time. */
static bool folder_spares(const struct output_file *file, const char *const *inputs, GError **error)
{
    g_autofree char *inner = g_strconcat(file->folder, "/", NULL);
    for (; *inputs; inputs++) {
        g_autofree char *input = strcmp(*inputs, "-") == 0 ? NULL : realpath(*inputs, NULL);
        g_autofree char *outer = input ? g_build_filename(input, "/", NULL) : NULL;
        if (outer && g_str_has_prefix(inner, outer))
            return fail(error, TINE_ERROR_USAGE,
                        "%s is inside the input folder %s; write to another folder", file->name,
                        *inputs);
    }
    return true;
}

static bool fail_on(const struct output_file *file, GError **error)
{
    return fail(error, TINE_ERROR_FAILED, "cannot write to %s: %s", file->name, g_strerror(errno));
}

static bool find_target(struct output_file *file, GError **error)
{
    g_autofree char *resolved = realpath(file->name, NULL);
    if (!resolved && (errno != ENOENT || !*file->name || g_str_has_suffix(file->name, "/")))
        return fail_on(file, error);
    g_autofree char *folder = g_path_get_dirname(resolved ?: file->name);
    g_autofree char *base = g_path_get_basename(resolved ?: file->name);
    file->folder = realpath(folder, NULL);
    if (!file->folder)
        return fail_on(file, error);
    file->target = g_build_filename(file->folder, base, NULL);
    return true;
}

static int create_draft(struct output_file *file, const char *draft, mode_t mode)
{
    int descriptor = nameless_file_open(file->folder, mode);
    file->is_nameless = descriptor >= 0;
    return file->is_nameless ? descriptor
                             : open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

/* `old` is the file that it will replace, whose permissions it takes, or NULL. */
static bool open_draft(struct output_file *file, const struct stat *old, GError **error)
{
    if (old && access(file->target, W_OK) != 0)
        return fail_on(file, error);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *draft = g_strconcat(file->folder, "/.tine-", unique, NULL);
    remove_on_signal(draft);
    mode_t mode = old ? old->st_mode & ACCESSPERMS : NEW_FILE_MODE;
    file->descriptor = create_draft(file, draft, mode);
    if (file->descriptor < 0)
        return fail_on(file, error);
    if (old)
        fchmod(file->descriptor, mode);
    file->draft = g_steal_pointer(&draft);
    return true;
}

static bool open_file(struct output_file *file, const char *const *inputs, GError **error)
{
    struct stat status;
    bool exists = stat(file->name, &status) == 0;
    if (exists && !file_spares(file->name, &status, inputs, error))
        return false;
    if (exists && !S_ISREG(status.st_mode)) {
        file->descriptor = open(file->name, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        return file->descriptor >= 0 || fail_on(file, error);
    }
    return find_target(file, error) && folder_spares(file, inputs, error) &&
           open_draft(file, exists ? &status : NULL, error);
}

struct output_file *output_file_open(const char *path, const char *const *inputs, GError **error)
{
    struct output_file *file = g_new(struct output_file, 1);
    *file = (struct output_file){.name = g_strdup(path), .descriptor = -1};
    if (open_file(file, inputs, error))
        return file;
    output_file_close(file);
    return NULL;
}

bool output_file_keep(struct output_file *file, GError **error)
{
    /* A link cannot replace a file, so the draft's own name comes first. */
    if (file->is_nameless && !nameless_file_name(file->descriptor, file->draft))
        return fail_on(file, error);
    /* A network file system may report a failed write only now. */
    int status = close(file->descriptor);
    file->descriptor = -1;
    if (status != 0 || (file->draft && rename(file->draft, file->target) != 0))
        return fail_on(file, error);
    g_clear_pointer(&file->draft, g_free);
    return true;
}

void output_file_close(struct output_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->draft)
        unlink(file->draft);
    restore_signals();
    g_free(file->name);
    g_free(file->target);
    g_free(file->folder);
    g_free(file->draft);
    g_free(file);
}
