#include "parser/live/watch.h"

#include "parser/live/listing.h"
#include "parser/live/process.h"

#include <inttypes.h>

enum {
    /* Further files wait for a later round, and those that seem to be no trace make room. */
    MOST_TAILS = 128,
    CHUNK_GAP_TOLERANCE = 1000000 /* nanoseconds */
};

enum ending {
    ENDING_NONE,
    ENDING_ASKED,   /* one more round takes all that is whole */
    ENDING_LEAVING, /* and then the rest is left */
    ENDING_FINAL    /* no file is opened any more */
};

struct watch {
    struct supply supply;
    char *operand;
    struct watch_options options;
    bool is_folder;          /* or a chunk in a repository, which stands for the rest of it */
    struct listing *listing; /* NULL for a pipe and for standard input */
    bool needs_listing;
    GPtrArray *tails; /* struct tail, in reading order */
    unsigned next;    /* of those, to step in this round */
    bool is_in_round;
    uint32_t tail_count;
    struct processes processes;
    int64_t opened_at, changed_at; /* monotonic times */
    enum ending ending;
    bool saw_last_file; /* its writer said so */
    bool saw_exit, has_told_of_waiting;
    GHashTable *refused; /* the paths that could not be opened, which are told only once */
    GPtrArray *damage;   /* for the next batch */
};

G_GNUC_PRINTF(3, 4)
static void notify(const struct watch *watch, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_async_queue_push(watch->options.notices, g_strconcat(name, ": ", what, NULL));
}

static struct tail *tail_at(const struct watch *watch, unsigned place)
{
    return watch->tails->pdata[place];
}

/* The JVM that writes the file, which is noted if it is new; NULL if none is known. */
static struct process *process_of(struct watch *watch, const char *path)
{
    int64_t pid = watch->options.pid ? watch->options.pid : path_repository_pid(path);
    return pid ? processes_meet(&watch->processes, pid, watch->options.pid != 0) : NULL;
}

static bool open_tail(struct watch *watch, const char *path, GError **error)
{
    struct tail *tail = tail_open(path, watch->options.mask, error);
    if (!tail)
        return false;
    tail->number = ++watch->tail_count;
    watch->changed_at = MAX(watch->changed_at, tail->changed_at);
    g_ptr_array_add(watch->tails, tail);
    process_of(watch, path);
    return true;
}

static void open_new_files(struct watch *watch)
{
    g_autoptr(GPtrArray) paths = listing_find_new(watch->listing, watch->tails);
    unsigned opened = 0;
    for (; opened < paths->len && watch->tails->len < MOST_TAILS; opened++) {
        g_autoptr(GError) problem = NULL;
        if (!open_tail(watch, paths->pdata[opened], &problem) &&
            g_file_test(paths->pdata[opened], G_FILE_TEST_EXISTS) &&
            g_hash_table_add(watch->refused, g_strdup(paths->pdata[opened])))
            g_ptr_array_add(watch->damage, g_strdup(problem->message));
    }
    watch->needs_listing = opened < paths->len;
}

/* Whether another file, or none, now has the tail's name. */
static bool is_displaced(const struct tail *tail)
{
    struct stat status;
    return stat(tail->path, &status) != 0 || !is_same_file(&status, &tail->status);
}

static bool has_successor(const struct watch *watch, unsigned place)
{
    for (unsigned i = place + 1; i < watch->tails->len; i++)
        if (tail_at(watch, i)->source->length > 0 &&
            paths_are_of_one_series(tail_at(watch, place)->path, tail_at(watch, i)->path))
            return true;
    return false;
}

/* Notes why, if the file will get no more bytes. A writer may go on in one that was renamed. */
static bool is_over(struct watch *watch, unsigned place)
{
    struct tail *tail = tail_at(watch, place);
    bool is_quiet = tail->source->is_quiet;
    if (tail->reader && tail->reader->outlook.is_whole)
        return is_quiet || path_repository_pid(tail->path) ||
               (tail->reader->outlook.is_last && !watch->listing);
    if (tail_is_part(tail))
        return is_displaced(tail);
    if (!tail_format(tail) && is_quiet && watch->tails->len == MOST_TAILS)
        return true;
    if (!watch->listing)
        return false;
    if (has_successor(watch, place)) {
        bool is_replaced = is_displaced(tail);
        if (is_replaced && tail_format(tail))
            notify(watch, tail->path, "rotated or replaced; following the new file");
        return is_replaced || (is_quiet && path_is_rotated(tail->path));
    }
    if (tail->status.st_nlink > 0 || !is_quiet)
        return false;
    if (tail_format(tail))
        notify(watch, tail->path, "removed; what was read is kept");
    return true;
}

static bool end_in_any_copy(struct watch *watch, struct tail *tail)
{
    g_autoptr(GPtrArray) paths = watch->listing ? listing_find_all(watch->listing) : NULL;
    for (unsigned i = 0; paths && i < paths->len; i++)
        if (paths_are_of_one_series(tail->path, paths->pdata[i]) &&
            tail_end_in_copy(tail, paths->pdata[i]))
            return true;
    return false;
}

/* Logs are truncated as a matter of course. A recording that shrinks has been damaged. */
static void handle_lost_bytes(struct watch *watch, struct tail *tail)
{
    uint64_t size = (uint64_t)tail->status.st_size;
    bool is_cut =
        tail->reader && !tail->reader->format->search && size > 0 && size < tail->source->length;
    if (is_cut)
        g_ptr_array_add(watch->damage, g_strdup_printf("%s: byte %" PRIu64
                                                       ": the file shrank while it was followed",
                                                       tail->source->name, size));
    if (tail_format(tail))
        notify(watch, tail->source->name, "%s",
               is_cut ? "shrank; what was read is kept"
                      : "truncated or rewritten; following it from its start");
    if (!end_in_any_copy(watch, tail))
        tail_leave(tail);
    if (is_cut)
        tail->head = sample_take(tail->source, MIN(size, TAIL_SAMPLE_BYTES));
    if (watch->listing)
        listing_retire(watch->listing, tail, !is_cut);
    tail->status = (struct stat){0};
    watch->needs_listing = true;
}

/* Whether a file is over is judged before its last look, so that no bytes slip in between. */
static void poll_tail(struct watch *watch, unsigned place, int64_t now)
{
    struct tail *tail = tail_at(watch, place);
    if (!tail->source->is_growing)
        return;
    bool was_whole = tail->reader && tail->reader->outlook.is_whole;
    bool is_last_look = watch->ending == ENDING_FINAL || is_over(watch, place);
    enum tail_change change = tail_poll(tail, now);
    struct process *process = change == TAIL_GREW ? process_of(watch, tail->path) : NULL;
    if (process)
        process->is_foreign |= !process->was_seen;
    watch->changed_at = MAX(watch->changed_at, tail->changed_at);
    if (change == TAIL_LOST_BYTES)
        handle_lost_bytes(watch, tail);
    else if (is_last_look && !(was_whole && change == TAIL_GREW && watch->ending == ENDING_NONE))
        tail_end(tail);
    tail->source->is_quiet |= watch->ending == ENDING_ASKED;
    tail->needs_step |= watch->ending == ENDING_ASKED;
}

/* Why nothing more will be written, or NULL. A JVM that is alive may start another recording. */
static const char *find_end(struct watch *watch, int64_t now)
{
    if (processes_are_dead(&watch->processes, now, now - watch->changed_at))
        return "the JVM has ended";
    if (!watch->is_folder)
        return NULL;
    if (listing_is_gone(watch->listing))
        return watch_has_jvm(watch) ? "the JVM has ended, or its repository was removed"
                                    : "the folder was removed; what was read is kept";
    bool has_stopped = watch->saw_last_file && watch->tails->len == 0 &&
                       now - watch->changed_at >= SOURCE_PATIENCE &&
                       !processes_are_in_sight(&watch->processes);
    return has_stopped ? "the recording has ended" : NULL;
}

static void look_for_end(struct watch *watch, int64_t now)
{
    const char *reason = watch_is_behind(watch) ? NULL : find_end(watch, now);
    if (!reason)
        return;
    notify(watch, watch->operand, "%s", reason);
    watch->saw_exit =
        watch->changed_at > watch->opened_at || processes_were_seen(&watch->processes);
    watch->ending = ENDING_FINAL;
}

/* The folder of a single file may be a busy one, and matters only once the file is displaced. */
static bool should_list(struct watch *watch, int64_t now)
{
    if (!watch->listing)
        return false;
    if (watch->needs_listing || watch->tails->len == 0 || watch->ending != ENDING_NONE)
        return watch->needs_listing || !watch->is_folder ||
               listing_may_have_news(watch->listing, now);
    return (watch->is_folder || is_displaced(tail_at(watch, watch->tails->len - 1))) &&
           listing_may_have_news(watch->listing, now);
}

static void tell_of_waiting(struct watch *watch, int64_t now)
{
    if (watch->has_told_of_waiting || watch->supply.format ||
        now - watch->opened_at < SOURCE_PATIENCE)
        return;
    watch->has_told_of_waiting = true;
    notify(watch, strcmp(watch->operand, "-") == 0 ? "standard input" : watch->operand,
           "nothing in it is a trace that tine knows, so far; waiting for more");
}

static void look(struct watch *watch)
{
    int64_t now = g_get_monotonic_time();
    bool may_open = watch->ending < ENDING_LEAVING;
    if (watch->ending == ENDING_NONE)
        look_for_end(watch, now);
    if (may_open && should_list(watch, now))
        open_new_files(watch);
    for (unsigned i = 0; i < watch->tails->len; i++) {
        if (watch->ending != ENDING_LEAVING)
            poll_tail(watch, i, now);
        else if (tail_at(watch, i)->source->is_growing)
            tail_leave(tail_at(watch, i));
    }
    if (watch->ending == ENDING_NONE)
        tell_of_waiting(watch, now);
    else if (watch->ending != ENDING_FINAL)
        watch->ending++;
}

static bool has_ended(const struct watch *watch)
{
    return watch->tails->len == 0 &&
           (watch->ending == ENDING_FINAL ||
            (!watch->is_folder && (!watch->listing || !watch->needs_listing)));
}

bool watch_poll(struct watch *watch, const atomic_bool *should_stop)
{
    for (unsigned i = 0; i < watch->tails->len; i++)
        tail_at(watch, i)->pipe.should_stop = should_stop;
    if (watch->is_in_round)
        return true;
    look(watch);
    watch->next = 0;
    watch->is_in_round = has_ended(watch) || watch->damage->len > 0;
    for (unsigned i = 0; i < watch->tails->len; i++)
        watch->is_in_round |= tail_at(watch, i)->needs_step;
    return watch->is_in_round;
}

/* A JVM deletes old chunks by itself, and may do so before they have been seen. */
static void check_sequence(struct watch *watch, const struct tail *tail)
{
    const struct outlook *outlook = &tail->reader->outlook;
    struct process *process =
        path_repository_pid(tail->path) ? process_of(watch, tail->path) : NULL;
    watch->saw_last_file = outlook->is_last;
    if (!process)
        return;
    int64_t gap = outlook->start_ts - process->chunk_end_ts;
    if (process->chunk_end_ts && outlook->start_ts && gap > CHUNK_GAP_TOLERANCE)
        g_ptr_array_add(watch->damage,
                        g_strdup_printf("%s: the %.3f s before this chunk are missing: the JVM "
                                        "deleted their chunks before they were read",
                                        tail->path, (double)gap / 1e9));
    process->chunk_end_ts = outlook->is_last ? 0 : outlook->end_ts;
}

static void close_tail(struct watch *watch)
{
    const struct tail *tail = tail_at(watch, watch->next);
    if (tail->reader)
        check_sequence(watch, tail);
    if (watch->listing && tail->status.st_ino)
        listing_retire(watch->listing, tail, false);
    g_ptr_array_remove_index(watch->tails, watch->next);
}

/* A folder holds other things too, and an emptied or abandoned file need not be a trace. */
static bool may_pass_over(const struct watch *watch, const struct tail *tail)
{
    return !tail_format(tail) && (watch->is_folder || watch->supply.format ||
                                  watch->needs_listing || tail->source->length == 0);
}

static enum step step_tail(struct watch *watch, struct batch *batch, struct task **task,
                           GError **error)
{
    struct tail *tail = tail_at(watch, watch->next);
    uint64_t offset = tail_offset(tail);
    g_autoptr(GError) problem = NULL;
    enum step step = tail->needs_step ? tail_step(tail, batch, task, &problem) : STEP_WAITING;
    watch->supply.offset += MAX(tail_offset(tail), offset) - offset;
    watch->supply.format = tail_format(tail) ? tail_format(tail) : watch->supply.format;
    if (step == STEP_FAILED && !may_pass_over(watch, tail)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return STEP_FAILED;
    }
    if (step == STEP_WAITING)
        watch->next++;
    else if (step != STEP_MORE)
        close_tail(watch);
    return step == STEP_WAITING ? STEP_WAITING : STEP_MORE;
}

static enum step step(struct supply *supply, struct batch *batch, struct task **task,
                      GError **error)
{
    struct watch *watch = (struct watch *)supply;
    enum step result = STEP_WAITING;
    *task = NULL;
    while (result == STEP_WAITING && watch->next < watch->tails->len)
        result = step_tail(watch, batch, task, error);
    while (watch->damage->len > 0)
        g_ptr_array_add(batch->damage, g_ptr_array_steal_index(watch->damage, 0));
    watch->is_in_round = result == STEP_MORE;
    return result == STEP_WAITING && has_ended(watch) ? STEP_DONE : result;
}

struct watch *watch_open(const char *operand, const struct watch_options *options, GError **error)
{
    struct watch *watch = g_new(struct watch, 1);
    bool is_standard_input = strcmp(operand, "-") == 0;
    bool is_folder = !is_standard_input && g_file_test(operand, G_FILE_TEST_IS_DIR);
    *watch = (struct watch){.supply.step = step,
                            .operand = g_strdup(operand),
                            .options = *options,
                            .tails = g_ptr_array_new_with_free_func((GDestroyNotify)tail_close),
                            .processes.list = g_array_new(false, false, sizeof(struct process)),
                            .opened_at = g_get_monotonic_time(),
                            .changed_at = -G_TIME_SPAN_DAY,
                            .refused = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .damage = g_ptr_array_new_with_free_func(g_free)};
    if (!is_folder && !open_tail(watch, operand, error)) {
        watch_close(watch);
        return NULL;
    }
    if (is_folder || (!is_standard_input && !tail_is_pipe(tail_at(watch, 0)))) {
        g_autofree char *inside = g_build_filename(operand, "file", NULL);
        watch->is_folder = is_folder || path_repository_pid(operand);
        watch->listing = listing_new(operand, is_folder);
        process_of(watch, inside);
        open_new_files(watch);
    }
    return watch;
}

void watch_close(struct watch *watch)
{
    g_ptr_array_unref(watch->tails);
    g_clear_pointer(&watch->listing, listing_free);
    g_array_unref(watch->processes.list);
    g_hash_table_unref(watch->refused);
    g_ptr_array_unref(watch->damage);
    g_free(watch->operand);
    g_free(watch);
}

struct supply *watch_supply(struct watch *watch)
{
    return &watch->supply;
}

bool watch_is_behind(const struct watch *watch)
{
    return watch->needs_listing && watch->tails->len < MOST_TAILS;
}

void watch_stop(struct watch *watch)
{
    watch->ending = watch->ending == ENDING_NONE ? ENDING_ASKED : watch->ending;
}

bool watch_saw_exit(const struct watch *watch)
{
    return watch->saw_exit;
}

bool watch_has_jvm(const struct watch *watch)
{
    return watch->processes.list->len > 0;
}
