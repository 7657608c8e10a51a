#include "index/dumps/stacks.h"

#include "index/dumps/latest.h"
#include "index/model/describe.h"
#include "parser/id_table.h"

#include <stdio.h>

struct gatherer {
    const struct snapshot *snapshot;
    const struct selection *selection;
    int64_t moment;
    struct stack_set *set;
    struct constants *constants;
    GHashTable *groups;             /* by state and lines */
    struct id_table group_by_stack; /* (stack_id, state) to its place in set->groups + 1 */
    struct id_table feedlet_by_key; /* a thread that several traces share goes by its freshest */
    struct latest_event *latest;    /* NULL for a dump on its own */
};

/* The same for one thread in every trace and dump of a JVM. */
struct thread_key {
    uint64_t id;
    uint32_t space;
};

static struct thread_key thread_key(uint32_t jvm_id, int64_t java_id, int64_t os_id)
{
    return java_id > 0 ? (struct thread_key){(uint64_t)java_id, 2 * jvm_id}
                       : (struct thread_key){(uint64_t)os_id, 2 * jvm_id + 1};
}

static struct thread_key feedlet_key(const struct snapshot *snapshot, uint32_t id)
{
    const struct feedlet *feedlet = snapshot_feedlet(snapshot, id);
    return feedlet->java_id > 0 || feedlet->os_id
               ? thread_key(snapshot_feedlet_jvm(snapshot, id), feedlet->java_id, feedlet->os_id)
               : (struct thread_key){id, 0};
}

static int64_t seen_at(const struct gatherer *gatherer, uint32_t feedlet)
{
    const struct latest_event *event = gatherer->latest ? &gatherer->latest[feedlet] : NULL;
    return event && event->ref ? latest_seen(event, gatherer->moment) : INT64_MIN;
}

static void index_feedlets(struct gatherer *gatherer)
{
    for (uint32_t id = 1; id <= gatherer->snapshot->feedlet_count; id++) {
        /* No dump lists a virtual thread, and there can be millions. */
        if ((snapshot_feedlet(gatherer->snapshot, id)->is_virtual &&
             seen_at(gatherer, id) == INT64_MIN) ||
            !selection_has_feedlet(gatherer->selection, id))
            continue;
        struct thread_key key = feedlet_key(gatherer->snapshot, id);
        uint32_t known = id_table_get(&gatherer->feedlet_by_key, key.id, key.space);
        bool is_fresher = !known || seen_at(gatherer, id) > seen_at(gatherer, known);
        if (is_fresher)
            id_table_set(&gatherer->feedlet_by_key, key.id, key.space, id);
        if (known && gatherer->latest)
            gatherer->latest[is_fresher ? known : id].ref = NULL;
    }
}

static guint hash_group(const void *pointer)
{
    const struct stack_group *group = pointer;
    guint hash = group->state;
    for (unsigned i = 0; i < group->lines->len; i++)
        hash = hash * 31 + g_direct_hash(g_array_index(group->lines, struct stack_line, i).text);
    return hash;
}

static gboolean are_alike(const void *left, const void *right)
{
    const struct stack_group *first = left;
    const struct stack_group *second = right;
    bool is_alike = first->state == second->state && first->lines->len == second->lines->len &&
                    first->is_deadlocked == second->is_deadlocked;
    for (unsigned i = 0; is_alike && i < first->lines->len; i++)
        is_alike = g_array_index(first->lines, struct stack_line, i).text ==
                   g_array_index(second->lines, struct stack_line, i).text;
    return is_alike;
}

static struct stack_group start_group(enum state state)
{
    return (struct stack_group){state, g_array_new(false, false, sizeof(struct stack_line)),
                                .least_age = INT64_MAX};
}

static void add_line(const struct gatherer *gatherer, struct stack_group *group, const char *text,
                     bool is_application)
{
    struct stack_line line = {g_string_chunk_insert_const(gatherer->set->strings, text),
                              is_application};
    g_array_append_val(group->lines, line);
    if (is_application && !group->site)
        group->site = line.text;
}

/* Takes the draft, and returns the place + 1 of the group that is like it. */
static uint32_t finish_group(const struct gatherer *gatherer, struct stack_group *draft)
{
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(gatherer->groups, draft));
    if (number) {
        g_array_unref(draft->lines);
        return number;
    }
    struct stack_group *group = g_memdup2(draft, sizeof *draft);
    group->sightings = g_array_new(false, false, sizeof(struct thread_sighting));
    g_ptr_array_add(gatherer->set->groups, group);
    g_hash_table_insert(gatherer->groups, group, GUINT_TO_POINTER(gatherer->set->groups->len));
    return gatherer->set->groups->len;
}

static void add_sighting(struct stack_set *set, uint32_t number, struct thread_sighting sighting)
{
    struct stack_group *group = set->groups->pdata[number - 1];
    g_array_append_val(group->sightings, sighting);
    group->least_age = MIN(group->least_age, sighting.age);
    group->greatest_age = MAX(group->greatest_age, sighting.age);
    group->waiters += sighting.dumped ? sighting.dumped->waiters : 0;
    set->state_counts[group->state]++;
    set->thread_count++;
}

static uint32_t group_of_dumped(const struct gatherer *gatherer, const struct dump_thread *thread)
{
    g_autoptr(GString) text = g_string_new(NULL);
    struct stack_group draft = start_group(thread->frames->len > 0 ? thread->state : STATE_EVENT);
    draft.is_deadlocked = thread->is_deadlocked;
    for (unsigned depth = 0; depth < thread->frames->len; depth++) {
        const struct dump_frame *frame = &g_array_index(thread->frames, struct dump_frame, depth);
        g_string_assign(text, frame->method);
        if (frame->line > 0)
            g_string_append_printf(text, ":%d", frame->line);
        add_line(gatherer, &draft, text->str, frame->is_application);
    }
    return finish_group(gatherer, &draft);
}

/* A thread that is seen here is not looked for among the events any more. */
static void add_dump(struct gatherer *gatherer, const struct dump_place *place)
{
    struct thread_dump *dump = dump_read(gatherer->snapshot, place);
    g_ptr_array_add(gatherer->set->dumps, dump);
    gatherer->set->deadlock_count += dump->deadlocks->len;
    for (unsigned i = 0; i < dump->threads->len; i++) {
        const struct dump_thread *thread = dump->threads->pdata[i];
        struct thread_key key = thread_key(place->jvm_id, thread->java_id, thread->os_id);
        uint32_t feedlet = id_table_get(&gatherer->feedlet_by_key, key.id, key.space);
        if ((!feedlet && gatherer->selection->feedlets) || seen_at(gatherer, feedlet) > place->ts ||
            (gatherer->latest && thread->frames->len == 0))
            continue;
        if (gatherer->latest)
            gatherer->latest[feedlet].ref = NULL;
        add_sighting(gatherer->set, group_of_dumped(gatherer, thread),
                     (struct thread_sighting){thread->name, THREAD_DUMP_TYPE, feedlet, place->ts, 0,
                                              gatherer->moment - place->ts, thread});
    }
}

static bool is_running(const struct gatherer *gatherer, uint32_t jvm_id)
{
    const struct snapshot *snapshot = gatherer->snapshot;
    return g_array_index(snapshot->jvms, struct jvm, jvm_id - 1).last_ts >=
               MIN(gatherer->moment, snapshot->end_ts) ||
           snapshot->jvms->len == 1;
}

static void add_latest_dumps(struct gatherer *gatherer)
{
    g_autoptr(GArray) places = dumps_list(gatherer->snapshot, INT64_MIN, gatherer->moment + 1);
    g_autoptr(GHashTable) jvms = g_hash_table_new(NULL, NULL);
    for (unsigned i = places->len; i-- > 0;) {
        const struct dump_place *place = &g_array_index(places, struct dump_place, i);
        if (g_hash_table_add(jvms, GUINT_TO_POINTER(place->jvm_id)) &&
            is_running(gatherer, place->jvm_id))
            add_dump(gatherer, place);
    }
}

/* An event without a stack goes by its type. */
static uint32_t group_of_event(struct gatherer *gatherer, const struct latest_event *event)
{
    g_auto(ColumnView) stacks = column_open(event->ref, event->ref->block, COLUMN_STACK);
    uint64_t stack = column_get(&stacks, event->row);
    uint32_t number = stack ? id_table_get(&gatherer->group_by_stack, stack, event->state) : 0;
    if (number)
        return number;
    g_autoptr(GString) text = g_string_new(NULL);
    struct stack_group draft = start_group(event->state);
    struct record frames;
    struct frame frame;
    constants_trim(gatherer->constants);
    bool has_frames = stack_frames(gatherer->constants, stack, &frames);
    while (has_frames && stack_next_frame(gatherer->constants, &frames, &frame)) {
        describe_frame(gatherer->constants, &frame, g_string_truncate(text, 0));
        add_line(gatherer, &draft, text->str,
                 method_is_application(gatherer->constants, frame.method));
    }
    g_string_printf(text, "[%s]", draft.lines->len > 0 ? "truncated" : event->ref->type->name);
    if (draft.lines->len == 0 || stack_is_truncated(gatherer->constants, stack))
        add_line(gatherer, &draft, text->str, false);
    number = finish_group(gatherer, &draft);
    if (stack && has_frames)
        id_table_set(&gatherer->group_by_stack, stack, event->state, number);
    return number;
}

static void add_events(struct gatherer *gatherer, const struct progress *progress)
{
    const struct snapshot *snapshot = gatherer->snapshot;
    for (uint32_t id = 1; id <= snapshot->feedlet_count && !progress_is_cancelled(progress); id++) {
        const struct latest_event *event = &gatherer->latest[id];
        if (event->ref && event->state != STATE_NONE && is_running(gatherer, event->ref->jvm_id))
            add_sighting(gatherer->set, group_of_event(gatherer, event),
                         (struct thread_sighting){snapshot_feedlet(snapshot, id)->name,
                                                  event->ref->type->name, id, event->ts, event->dur,
                                                  gatherer->moment - seen_at(gatherer, id), NULL});
    }
}

static int by_freshness(const void *left, const void *right)
{
    const struct thread_sighting *first = left;
    const struct thread_sighting *second = right;
    unsigned first_waiters = first->dumped ? first->dumped->waiters : 0;
    unsigned second_waiters = second->dumped ? second->dumped->waiters : 0;
    if (first_waiters != second_waiters)
        return first_waiters > second_waiters ? -1 : 1;
    return (first->age > second->age) - (first->age < second->age);
}

static int by_interest(const void *left, const void *right)
{
    static const int ranks[STATE_COUNT] = {[STATE_BLOCKED] = 5,
                                           [STATE_RUNNING] = 4,
                                           [STATE_IO] = 3,
                                           [STATE_NATIVE] = 2,
                                           [STATE_WAITING] = 1};
    const struct stack_group *first = *(struct stack_group *const *)left;
    const struct stack_group *second = *(struct stack_group *const *)right;
    const int64_t leads[] = {first->is_deadlocked - second->is_deadlocked,
                             (int64_t)first->waiters - second->waiters,
                             (first->site != NULL) - (second->site != NULL),
                             (first->lines->len > 0) - (second->lines->len > 0),
                             ranks[first->state] - ranks[second->state],
                             (int64_t)first->sightings->len - second->sightings->len,
                             second->least_age - first->least_age};
    for (size_t i = 0; i < G_N_ELEMENTS(leads); i++)
        if (leads[i] != 0)
            return leads[i] > 0 ? -1 : 1;
    return 0;
}

static void group_free(struct stack_group *group)
{
    g_array_unref(group->lines);
    g_array_unref(group->sightings);
    g_free(group);
}

/* Takes `latest`. */
static struct gatherer start_gathering(const struct snapshot *snapshot,
                                       const struct selection *selection, int64_t moment,
                                       struct latest_event *latest)
{
    struct stack_set *set = g_new0(struct stack_set, 1);
    set->groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
    set->dumps = g_ptr_array_new_with_free_func((GDestroyNotify)dump_free);
    set->strings = g_string_chunk_new(BUFSIZ);
    struct gatherer gatherer = {snapshot,
                                selection,
                                moment,
                                set,
                                constants_new(snapshot),
                                g_hash_table_new(hash_group, are_alike),
                                .latest = latest};
    index_feedlets(&gatherer);
    return gatherer;
}

static struct stack_set *finish_gathering(struct gatherer *gatherer)
{
    GPtrArray *groups = gatherer->set->groups;
    for (unsigned i = 0; i < groups->len; i++)
        g_array_sort(((struct stack_group *)groups->pdata[i])->sightings, by_freshness);
    g_ptr_array_sort(groups, by_interest);
    constants_free(gatherer->constants);
    g_hash_table_unref(gatherer->groups);
    id_table_clear(&gatherer->group_by_stack);
    id_table_clear(&gatherer->feedlet_by_key);
    g_free(gatherer->latest);
    return gatherer->set;
}

struct stack_set *stacks_at(const struct snapshot *snapshot, const struct selection *selection,
                            int64_t moment, struct progress *progress)
{
    struct gatherer gatherer = start_gathering(
        snapshot, selection, moment, latest_events(snapshot, selection, moment, progress));
    if (!selection->filter && type_mask_has(selection->types, THREAD_DUMP_TYPE))
        add_latest_dumps(&gatherer);
    add_events(&gatherer, progress);
    g_autoptr(StackSet) set = finish_gathering(&gatherer);
    return progress_is_cancelled(progress) ? NULL : g_steal_pointer(&set);
}

struct stack_set *stacks_of_dump(const struct snapshot *snapshot, const struct selection *selection,
                                 const struct dump_place *place)
{
    struct gatherer gatherer = start_gathering(snapshot, selection, place->ts, NULL);
    add_dump(&gatherer, place);
    return finish_gathering(&gatherer);
}

void stack_set_free(struct stack_set *set)
{
    g_ptr_array_unref(set->groups);
    g_ptr_array_unref(set->dumps);
    g_string_chunk_free(set->strings);
    g_free(set);
}
