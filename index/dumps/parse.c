#include "index/dumps/holders.h"
#include "index/model/describe.h"

enum {
    LONGEST_HEADING = 4096, /* bounds the search for the end of a name that has line breaks */
    NANOSECONDS_PER_MILLISECOND = 1000000
};

enum section {
    SECTION_THREADS,
    SECTION_DEADLOCK,
    SECTION_REPEATED_STACKS
};

struct parser {
    struct thread_dump *dump;
    enum section section;
    struct dump_thread *thread;     /* whose lines are being read */
    unsigned next_frame, next_lock; /* where they go */
    GArray *reported_waits;
    struct reported_wait wait;
};

static const char *keep(const struct parser *parser, const char *text)
{
    return g_string_chunk_insert_const(parser->dump->strings, text);
}

/* What follows `prefix` at the start of the text, or NULL. */
static char *after_prefix(char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

/* What follows the first `word`; the empty end of the text if there is none. */
static char *after_word(char *text, const char *word)
{
    char *found = strstr(text, word);
    return found ? found + strlen(word) : text + strlen(text);
}

static char *cut_at_last(char *text, char stop)
{
    char *found = strrchr(text, stop);
    if (found)
        *found = '\0';
    return text;
}

static int64_t read_cpu(char *details)
{
    const char *text = after_word(details, " cpu=");
    double cpu = g_ascii_strtod(text, NULL) * NANOSECONDS_PER_MILLISECOND;
    return *text && cpu >= 0 && cpu < (double)DUR_GREATEST ? (int64_t)cpu : -1;
}

/* "main" #1 [4711] prio=5 os_prio=0 cpu=1.5ms elapsed=2.0s tid=0x.. nid=0x1267 runnable [0x..] */
static void start_thread(struct parser *parser, char *line)
{
    char *quote = strrchr(line, '"');
    char *details = quote + 1;
    char *status;
    *quote = '\0';
    struct dump_thread *thread = g_new0(struct dump_thread, 1);
    thread->name = keep(parser, quote > line ? line + 1 : "");
    thread->java_id = g_ascii_strtoll(after_word(details, " #"), NULL, 10);
    thread->os_id = g_ascii_strtoll(after_word(details, " nid="), &status, 0);
    thread->cpu = read_cpu(details);
    thread->status = keep(parser, g_strstrip(cut_at_last(status, '[')));
    thread->state = STATE_EVENT;
    thread->frames = g_array_new(false, false, sizeof(struct dump_frame));
    thread->locks = g_array_new(false, false, sizeof(struct dump_lock));
    g_ptr_array_add(parser->dump->threads, thread);
    parser->thread = thread;
    parser->next_frame = parser->next_lock = 0;
}

static void read_state(struct parser *parser, const char *status)
{
    static const struct meaning runnable = {.state = STATE_RUNNING};
    parser->thread->status = keep(parser, status);
    parser->thread->state = meaning_state_named(&runnable, status);
}

/* java.util.HashMap.put(java.base@17.0.2/HashMap.java:612) */
static void read_frame(struct parser *parser, char *text)
{
    struct dump_thread *thread = parser->thread;
    const char *source = after_word(text, "(");
    const char *colon = strrchr(source, ':');
    int64_t line = colon ? g_ascii_strtoll(colon + 1, NULL, 10) : 0;
    struct dump_frame frame = {.line = (int)CLAMP(line, 0, INT_MAX),
                               .is_native = strstr(source, "Native Method") != NULL};
    text[strcspn(text, "(")] = '\0';
    frame.method = keep(parser, text);
    frame.is_application = name_is_application((struct text){text, strlen(text)});
    if (parser->next_frame == 0 && frame.is_native && thread->state == STATE_RUNNING)
        thread->state = STATE_NATIVE;
    for (unsigned i = parser->next_lock; i < thread->locks->len; i++)
        g_array_index(thread->locks, struct dump_lock, i).depth++;
    g_array_insert_val(thread->frames, parser->next_frame++, frame);
}

/* locked <0x00000007477d4900> (a java.lang.Object) */
static void read_lock(struct parser *parser, char *text)
{
    static const struct {
        const char *start;
        enum lock_relation relation;
    } phrases[] = {{"locked <", LOCK_HELD},
                   {"<", LOCK_HELD},
                   {"waiting to lock <", LOCK_ENTERING},
                   {"waiting to re-lock in wait() <", LOCK_WAITING},
                   {"waiting on <", LOCK_WAITING},
                   {"parking to wait for ", LOCK_PARKED},
                   {"waiting on the Class initialization monitor for ", LOCK_INITIALIZING}};
    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++) {
        char *rest = after_prefix(text, phrases[i].start);
        if (!rest)
            continue;
        struct dump_lock lock = {phrases[i].relation,
                                 g_ascii_strtoull(after_word(text, "<"), NULL, 16),
                                 .depth = MAX(parser->next_frame, 1) - 1};
        if (lock.relation != LOCK_INITIALIZING)
            rest = cut_at_last(after_word(text, "> (a "), ')');
        lock.class_name = keep(parser, rest);
        if (*text == '<')
            lock.depth = parser->thread->frames->len;
        g_array_insert_val(parser->thread->locks,
                           *text == '<' ? parser->thread->locks->len : parser->next_lock++, lock);
    }
}

static void read_thread_line(struct parser *parser, char *line)
{
    char *rest;
    if ((rest = after_prefix(line, "at ")))
        read_frame(parser, rest);
    else if ((rest = after_prefix(line, "- ")))
        read_lock(parser, rest);
    else if ((rest = after_prefix(line, "java.lang.Thread.State: ")))
        read_state(parser, rest);
    else if (g_str_has_prefix(line, "Carrying virtual thread"))
        read_state(parser, line);
    else if (g_str_has_prefix(line, "Mounted virtual thread"))
        parser->next_frame = parser->next_lock = 0;
}

static void read_deadlock_line(struct parser *parser, char *line)
{
    struct reported_wait *wait = &parser->wait;
    char *rest;
    if (*line == '"') {
        *wait = (struct reported_wait){.waiter = keep(parser, cut_at_last(line + 1, '"'))};
    } else if ((rest = after_prefix(line, "waiting for ownable synchronizer "))) {
        wait->address = g_ascii_strtoull(rest, NULL, 16);
    } else if (g_str_has_prefix(line, "waiting to lock monitor ")) {
        wait->address = g_ascii_strtoull(after_word(line, "(object "), NULL, 16);
    } else if (wait->waiter && strstr(line, "which is held by \"")) {
        wait->holder = keep(parser, cut_at_last(after_word(line, "\""), '"'));
        g_array_append_val(parser->reported_waits, *wait);
    }
}

static void read_line(struct parser *parser, char *line)
{
    if (g_str_has_prefix(line, "Found one Java-level deadlock"))
        parser->section = SECTION_DEADLOCK;
    else if (g_str_has_prefix(line, "Java stack information for the threads"))
        parser->section = SECTION_REPEATED_STACKS;
    else if (parser->section == SECTION_DEADLOCK)
        read_deadlock_line(parser, g_strstrip(line));
    else if (parser->section == SECTION_THREADS && *line == '"')
        start_thread(parser, line);
    else if (parser->section == SECTION_THREADS && parser->thread)
        read_thread_line(parser, g_strstrip(line));
}

/* In a report of a deadlock, a holder's name is followed by a blank line or the next name. */
static char *end_of_holder(char *line, gssize reach)
{
    for (char *quote = line; (quote = g_strstr_len(quote + 1, reach - (quote + 1 - line), "\"\n"));)
        if (quote[2] == '\n' || quote[2] == '"')
            return quote;
    return NULL;
}

/* Names may hold line breaks, so a line that has a name goes on to what must follow that. */
static char *end_of_line(const struct parser *parser, char *line, const char *end)
{
    gssize reach = MIN(end - line, LONGEST_HEADING);
    char *found = NULL;
    if (parser->section == SECTION_THREADS && *line == '"')
        found = g_strstr_len(line, reach, " tid=");
    else if (parser->section == SECTION_DEADLOCK && *line == '"')
        found = g_strstr_len(line, reach, "\":\n");
    else if (parser->section == SECTION_DEADLOCK && g_str_has_prefix(line, "  which is held by"))
        found = end_of_holder(line, reach);
    return strchrnul(found ? found : line, '\n');
}

static void thread_free(struct dump_thread *thread)
{
    g_array_unref(thread->frames);
    g_array_unref(thread->locks);
    g_free(thread);
}

struct thread_dump *dump_parse(const char *text, size_t length)
{
    struct thread_dump *dump = g_new(struct thread_dump, 1);
    *dump = (struct thread_dump){
        .threads = g_ptr_array_new_with_free_func((GDestroyNotify)thread_free),
        .deadlocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .strings = g_string_chunk_new(LONGEST_HEADING)};
    g_autoptr(GArray) reported_waits = g_array_new(false, false, sizeof(struct reported_wait));
    g_autoptr(GString) copy = g_string_new_len(text, (gssize)length);
    struct parser parser = {.dump = dump, .reported_waits = reported_waits};
    const char *end = copy->str + copy->len;
    for (char *line = copy->str, *stop; line < end; line = stop + 1) {
        stop = end_of_line(&parser, line, end);
        *stop = '\0';
        read_line(&parser, line);
    }
    holders_resolve(dump, reported_waits);
    return dump;
}
