#include "parser/input.h"

#include "parser/foreign.h"
#include "parser/wrapper.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WRAPPER_DEPTH_LIMIT = 4
};

struct input {
    struct supply supply;
    struct pipe pipe;
    struct source *given; /* to read instead of files */
    char *operand;
    const struct type_mask *mask;
    GPtrArray *files;
    unsigned next_file;
    uint64_t bytes_before, file_length; /* of the earlier files; of the open one */
    struct wrapper *wrappers[WRAPPER_DEPTH_LIMIT];
    unsigned depth;
    struct reader *reader;
    unsigned refusal_count;
    char *first_refusal;
    bool is_refusal_telling;
};

static bool fail_on_path(GError **error, const char *path)
{
    return fail(error, TINE_ERROR_FAILED, "%s: %s", path, g_strerror(errno));
}

static int compare_paths(gconstpointer left, gconstpointer right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Follows links to files but not to folders, which could loop. */
static bool list_folder(const char *path, GPtrArray *files, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder)
        return fail_on_path(error, path);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (g_file_test(child, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(files, g_steal_pointer(&child));
        else if (g_file_test(child, G_FILE_TEST_IS_DIR) &&
                 !g_file_test(child, G_FILE_TEST_IS_SYMLINK) && !list_folder(child, files, error))
            return false;
    }
    return true;
}

GPtrArray *input_list_files(const char *operand, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    struct stat status = {0};
    if (strcmp(operand, "-") != 0 && stat(operand, &status) != 0) {
        fail_on_path(error, operand);
        return NULL;
    }
    if (S_ISREG(status.st_mode))
        g_ptr_array_add(files, g_strdup(operand));
    if (S_ISDIR(status.st_mode)) {
        if (!list_folder(operand, files, error))
            return NULL;
        if (files->len == 0) {
            fail(error, TINE_ERROR_FAILED, "%s: the folder is empty", operand);
            return NULL;
        }
    }
    g_ptr_array_sort(files, compare_paths);
    return g_steal_pointer(&files);
}

void input_close(struct input *input)
{
    g_clear_pointer(&input->reader, reader_close);
    while (input->depth > 0)
        wrapper_close(input->wrappers[--input->depth]);
    g_clear_pointer(&input->given, source_unref);
    pipe_clear(&input->pipe);
    g_ptr_array_unref(input->files);
    g_free(input->first_refusal);
    g_free(input->operand);
    g_free(input);
}

struct source *input_open_source(const char *path, struct pipe *pipe, GError **error)
{
    bool is_standard_input = strcmp(path, "-") == 0;
    int descriptor = is_standard_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        fail_on_path(error, path);
        return NULL;
    }
    const char *name = is_standard_input ? "standard input" : path;
    if (S_ISREG(status.st_mode))
        return source_new_file(name, descriptor, (uint64_t)status.st_size);
    pipe->descriptor = descriptor;
    return source_new_stream(name, &pipe->stream);
}

/* The next file, or member of an open wrapper. NULL without an error means that all are read. */
static struct source *next_source(struct input *input, GError **error)
{
    while (input->depth > 0) {
        struct source *member = wrapper_next(input->wrappers[input->depth - 1], error);
        if (member)
            return member;
        if (!*error || !wrapper_can_go_on(input->wrappers[input->depth - 1]))
            wrapper_close(input->wrappers[--input->depth]);
        if (*error)
            return NULL;
    }
    struct source *source = g_steal_pointer(&input->given);
    if (input->next_file < input->files->len)
        source = input_open_source(input->files->pdata[input->next_file++], &input->pipe, error);
    if (source) {
        input->bytes_before += input->file_length;
        input->file_length = source->length;
    }
    return source;
}

/* Takes the message. Keeps the first, or the first that says more than "not a trace". */
static void refuse(struct input *input, char *message, bool is_telling)
{
    if (input->refusal_count++ > 0 && (input->is_refusal_telling || !is_telling)) {
        g_free(message);
        return;
    }
    g_free(input->first_refusal);
    input->first_refusal = message;
    input->is_refusal_telling = is_telling;
}

/* Whether the source is a wrapper, which is then entered unless it lies too deep. */
static bool enter_wrapper(struct input *input, struct source *source, struct batch *batch)
{
    struct wrapper *wrapper = wrapper_open(source, input->depth > 0 ? input->wrappers[0] : NULL);
    if (!wrapper)
        return false;
    if (input->depth < WRAPPER_DEPTH_LIMIT) {
        input->wrappers[input->depth++] = wrapper;
        return true;
    }
    wrapper_close(wrapper);
    char *message = g_strdup_printf("%s: it is packed more than %d deep; unpack it first",
                                    source->name, WRAPPER_DEPTH_LIMIT);
    g_ptr_array_add(batch->damage, g_strdup(message));
    refuse(input, message, true);
    return true;
}

/* A file that is no trace is passed over, since folders and archives hold other things too. */
static void enter_source(struct input *input, struct source *source, struct batch *batch)
{
    input->reader = reader_open(source, input->mask);
    if (!input->reader && enter_wrapper(input, source, batch))
        return;
    if (!input->reader)
        input->reader = reader_search(source, input->mask);
    if (input->reader)
        return;
    if (source->stream_error)
        source_damage(source, batch, source->length, "%s", source->stream_error->message);
    refuse(input, g_strdup_printf("%s: %s", source->name, reader_refusal(source)),
           source->stream_error || foreign_refusal(source));
}

static enum step finish(struct input *input, GError **error)
{
    if (input->supply.format)
        return STEP_DONE;
    if (input->refusal_count == 1)
        fail(error, TINE_ERROR_FAILED, "%s", input->first_refusal);
    else
        fail(error, TINE_ERROR_FAILED,
             "%s: none of the %u files in it is a trace that tine knows%s%s", input->operand,
             input->refusal_count, input->is_refusal_telling ? ". " : "",
             input->is_refusal_telling ? input->first_refusal : "");
    return STEP_FAILED;
}

enum step input_step_reader(struct reader *reader, struct batch *batch, struct task **task,
                            GError **error)
{
    enum step step = reader->format->step(reader, batch, task, error);
    if (step != STEP_DONE)
        return step;
    const GError *cut = reader->source->stream_error;
    if (cut && cut->domain == G_FILE_ERROR) {
        fail(error, TINE_ERROR_FAILED, "%s: %s", reader->source->name, cut->message);
        return STEP_FAILED;
    }
    if (cut)
        source_damage(reader->source, batch, reader->source->length, "%s", cut->message);
    return STEP_DONE;
}

static void note_problem(struct input *input, const GError *problem, struct batch *batch)
{
    g_ptr_array_add(batch->damage, g_strdup(problem->message));
    input->is_refusal_telling = false; /* a fault says more than a likeness */
    refuse(input, g_strdup(problem->message), true);
}

/* A file that its reader turns down, as for its version, must not take the others with it. */
static enum step step_file(struct input *input, struct batch *batch, struct task **task,
                           GError **error)
{
    struct reader *reader = input->reader = reader_hand_over(input->reader);
    g_autoptr(GError) problem = NULL;
    enum step step = input_step_reader(reader, batch, task, &problem);
    if (step != STEP_FAILED) {
        input->supply.format = reader->format->name;
        return step;
    }
    if (reader->offset > 0 || reader->source->stream_error) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return STEP_FAILED;
    }
    note_problem(input, problem, batch);
    return STEP_DONE;
}

static enum step step_files(struct input *input, struct batch *batch, struct task **task,
                            GError **error)
{
    *task = NULL;
    while (!input->reader) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(Source) source = next_source(input, &problem);
        if (source) {
            enter_source(input, source, batch);
        } else if (problem) {
            note_problem(input, problem, batch);
        } else {
            return finish(input, error);
        }
    }
    enum step step = step_file(input, batch, task, error);
    if (step != STEP_DONE)
        return step;
    g_clear_pointer(&input->reader, reader_close);
    return STEP_MORE;
}

static enum step step(struct supply *supply, struct batch *batch, struct task **task,
                      GError **error)
{
    struct input *input = (struct input *)supply;
    enum step result = step_files(input, batch, task, error);
    uint64_t within = input->reader ? input->reader->offset : input->file_length;
    supply->offset =
        input->bytes_before + (input->depth > 0 ? wrapper_offset(input->wrappers[0]) : within);
    return result;
}

/* Takes `files`. */
static struct input *input_new(const char *operand, GPtrArray *files, const struct type_mask *mask,
                               const atomic_bool *should_stop)
{
    struct input *input = g_new(struct input, 1);
    *input = (struct input){.supply.step = step,
                            .pipe = pipe_unopened(should_stop),
                            .operand = g_strdup(operand),
                            .mask = mask,
                            .files = files};
    return input;
}

struct input *input_open(const char *operand, const struct type_mask *mask,
                         const atomic_bool *should_stop, GError **error)
{
    GPtrArray *files = input_list_files(operand, error);
    if (!files)
        return NULL;
    if (files->len == 0)
        g_ptr_array_add(files, g_strdup(operand));
    return input_new(operand, files, mask, should_stop);
}

struct input *input_over(struct source *source, const struct type_mask *mask)
{
    struct input *input = input_new(source->name, g_ptr_array_new(), mask, NULL);
    input->given = source_ref(source);
    return input;
}

struct supply *input_supply(struct input *input)
{
    return &input->supply;
}
