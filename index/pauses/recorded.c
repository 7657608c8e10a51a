#include "index/pauses/recorded.h"

/* The default threshold of the events, below which nobody would miss a safepoint. */
#define NOTABLE_PAUSE (10 * MILLISECOND)

/* What a recording says of one collection, which may have several pauses. */
struct collection {
    int64_t id; /* first, as the key */
    const char *name, *cause;
    int64_t heap_before, heap_after;
    bool has_several_pauses, is_selected;
};

struct recorded {
    enum pause_kind kind;
    struct parts *parts;
    const struct part *next; /* read ahead; NULL at the end */
    bool records_ends;
    GHashTable *collections;
};

static struct collection *find_collection(GHashTable *collections, int64_t id)
{
    struct collection *collection = g_hash_table_lookup(collections, &id);
    if (!collection) {
        collection = g_new(struct collection, 1);
        *collection =
            (struct collection){id, .heap_before = FIGURE_NONE, .heap_after = FIGURE_NONE};
        g_hash_table_add(collections, collection);
    }
    return collection;
}

static GHashTable *read_collections(struct part_source source)
{
    source.from = INT64_MIN;
    source.figures = ALL_FIGURES;
    g_autoptr(Parts) parts = parts_new(&source, ROLE(PART_COLLECTION) | ROLE(PART_HEAP));
    GHashTable *collections = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (const struct part *part; (part = parts_next(parts));) {
        const struct pause *pause = &part->pause;
        struct collection *collection = find_collection(collections, pause->figures[FIGURE_GC_ID]);
        if (part->role == PART_COLLECTION) {
            collection->name = pause->name;
            collection->cause = pause->cause;
            collection->has_several_pauses =
                part->extras[EXTRA_SUM_OF_PAUSES] > part->extras[EXTRA_LONGEST_PAUSE];
            collection->is_selected = part->is_selected;
        } else if (g_strcmp0(pause->name, "Before GC") == 0) {
            collection->heap_before = pause->figures[FIGURE_HEAP_AFTER];
        } else {
            collection->heap_after = pause->figures[FIGURE_HEAP_AFTER];
        }
    }
    return collections;
}

/* Operations that stop no thread, such as handshakes, are not part of any safepoint. */
static void read_ahead(struct recorded *recorded)
{
    const struct part *part;
    do
        part = parts_next(recorded->parts);
    while (part && part->role == PART_OPERATION && part->extras[EXTRA_STOPS_WORLD] <= 0);
    recorded->next = part;
}

struct recorded *recorded_new(const struct part_source *source, enum pause_kind kind)
{
    struct recorded *recorded = g_new0(struct recorded, 1);
    recorded->kind = kind;
    recorded->parts =
        parts_new(source, kind == PAUSE_GC ? ROLE(PART_GC_PHASE) : RECORDED_SAFEPOINT_ROLES);
    if (kind == PAUSE_GC)
        recorded->collections = read_collections(*source);
    for (unsigned i = 0; i < source->count; i++)
        recorded->records_ends |= source->blocks[i]->type->meaning->pause_part == PART_END;
    read_ahead(recorded);
    return recorded;
}

void recorded_free(struct recorded *recorded)
{
    parts_free(recorded->parts);
    g_clear_pointer(&recorded->collections, g_hash_table_unref);
    g_free(recorded);
}

/* The heap is known for a whole collection, and so for a pause only if it is the only one. */
static void read_gc_pause(struct recorded *recorded, struct account *account)
{
    struct pause *pause = &account->pause;
    account_of_part(account, recorded->next);
    account->order = pause->ts;
    read_ahead(recorded);
    const struct collection *collection =
        g_hash_table_lookup(recorded->collections, &pause->figures[FIGURE_GC_ID]);
    if (!collection)
        return;
    account->is_selected |= collection->is_selected;
    pause->cause = collection->cause;
    if (collection->name && g_strcmp0(pause->name, "GC Pause") == 0)
        pause->name = collection->name;
    if (!collection->has_several_pauses) {
        pause->figures[FIGURE_HEAP_BEFORE] = collection->heap_before;
        pause->figures[FIGURE_HEAP_AFTER] = collection->heap_after;
    }
}

/* The events of one safepoint. Each has its own threshold, so any may be missing. */
struct safepoint_events {
    int64_t starts[PART_COUNT], ends[PART_COUNT];
    unsigned roles;
    int64_t end;
};

static int64_t length_of(const struct safepoint_events *events, enum pause_part role)
{
    return events->roles & ROLE(role) ? events->ends[role] - events->starts[role] : FIGURE_NONE;
}

/* Operations can nest, and overlapping recordings repeat events, so spans are never summed. */
static void add_event(struct safepoint_events *events, const struct part *part,
                      struct account *account)
{
    struct pause *pause = &account->pause;
    int64_t end = pause_end(&part->pause);
    bool is_first = !(events->roles & ROLE(part->role));
    events->starts[part->role] = is_first ? part->pause.ts : events->starts[part->role];
    events->ends[part->role] = is_first ? end : MAX(end, events->ends[part->role]);
    events->roles |= ROLE(part->role);
    events->end = MAX(events->end, end);
    account->is_selected |= part->is_selected;
    pause->name = pause->name ? pause->name : part->pause.name;
    for (unsigned figure = FIGURE_THREADS; figure <= FIGURE_WAIT_TO_BLOCK; figure++)
        pause->figures[figure] = MAX(pause->figures[figure], part->pause.figures[figure]);
}

/* The Begin event covers the cleanup too. Up to JDK 12, synchronization is only the spinning. */
static void derive_figures(const struct safepoint_events *events, struct pause *pause)
{
    int64_t *figures = pause->figures;
    int64_t begin = length_of(events, PART_BEGIN);
    figures[FIGURE_TOTAL] = MIN(events->end - pause->ts, DUR_GREATEST);
    figures[FIGURE_TTSP] = length_of(events, PART_SYNCHRONIZATION);
    figures[FIGURE_BLOCK] = length_of(events, PART_BLOCKING);
    figures[FIGURE_CLEANUP] = length_of(events, PART_CLEANUP);
    figures[FIGURE_VMOP] = MIN(length_of(events, PART_OPERATION), DUR_GREATEST);
    figures[FIGURE_LEAVING] = length_of(events, PART_END);
    if (figures[FIGURE_BLOCK] != FIGURE_NONE) {
        figures[FIGURE_SPIN] = figures[FIGURE_TTSP];
        pause->is_ttsp_lower_bound = figures[FIGURE_TTSP] != FIGURE_NONE;
    }
    if (figures[FIGURE_TTSP] == FIGURE_NONE && begin != FIGURE_NONE)
        figures[FIGURE_TTSP] = MAX(begin - MAX(figures[FIGURE_CLEANUP], 0), 0);
    pause->is_lower_bound = begin == FIGURE_NONE || figures[FIGURE_LEAVING] == FIGURE_NONE;
}

static void read_safepoint(struct recorded *recorded, struct account *account)
{
    const struct part *first = recorded->next;
    const int64_t id = first->extras[EXTRA_ID];
    struct safepoint_events events = {.end = INT64_MIN};
    *account = (struct account){first->pause, GRADE_RECORDING, STAMP_TOLERANCE,
                                .order = first->pause.ts, .source_count = 1};
    do {
        add_event(&events, recorded->next, account);
        read_ahead(recorded);
    } while (recorded->next && id > 0 && recorded->next->extras[EXTRA_ID] == id);
    derive_figures(&events, &account->pause);
    /* The safepoint that writes a recording is in it only as far as its Begin. */
    bool is_cut = !recorded->next && recorded->records_ends &&
                  !(events.roles & (ROLE(PART_OPERATION) | ROLE(PART_END)));
    bool is_remnant = !(events.roles & (ROLE(PART_BEGIN) | ROLE(PART_OPERATION)));
    if ((is_cut || is_remnant) && pause_total(&account->pause) < NOTABLE_PAUSE)
        account->grade = GRADE_FRAGMENT;
}

bool recorded_next(struct recorded *recorded, struct account *account)
{
    if (!recorded->next)
        return false;
    if (recorded->kind == PAUSE_GC)
        read_gc_pause(recorded, account);
    else
        read_safepoint(recorded, account);
    return true;
}
