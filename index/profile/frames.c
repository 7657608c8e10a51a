#include "index/profile/frames.h"

#include "index/model/describe.h"
#include "index/workers.h"
#include "parser/id_table.h"

enum {
    RENEWAL_BYTES = 64 << 20,
    SITE_PAGE = 64 << 10,
    STACKS_PER_TURN = 256,
    FRAME_BYTES = 128 /* roughly, with its name and its place in the tables */
};

struct frame_index {
    GMutex unpacking; /* held for a whole frame_book_unpack() */
    GArray *stacks;   /* struct named_stack */
    struct id_table stack_by_id;

    GMutex naming; /* for the rest */
    uint32_t frame_count;
    GStringChunk *names;
    GHashTable *id_by_name;         /* the origin's digit, then the name */
    struct id_table id_by_line;     /* (method, line) */
    struct id_table id_by_constant; /* of a method */
    GPtrArray *site_pages;
    size_t bytes;
};

/* One thread's share of the unpacking. */
struct unpacking {
    struct frame_book *book;
    const struct snapshot *snapshot;
    const uint64_t *ids;
    struct named_stack *stacks; /* those with no depth are left to do */
    size_t count;
    atomic_size_t *next;
    struct progress *progress;

    struct constants *constants;
    struct id_table site_by_constant; /* of a frame */
    GArray *sites;
    struct site *room;
    size_t room_left;
};

const char *frame_type_name(enum frame_type type)
{
    static const char *const names[FRAME_TYPE_COUNT] = {"",        "interpreted", "compiled",
                                                        "inlined", "native",      "kernel"};
    return names[type];
}

/* HotSpot, OpenJ9 and async-profiler each have their own words. */
static enum frame_type frame_type_named(const char *name)
{
    static const struct {
        const char *word;
        enum frame_type type;
    } words[] = {{"interpret", FRAME_INTERPRETED}, {"inlined", FRAME_INLINED},
                 {"compiled", FRAME_COMPILED},     {"jit", FRAME_COMPILED},
                 {"native", FRAME_NATIVE},         {"c++", FRAME_NATIVE},
                 {"kernel", FRAME_KERNEL}};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(lower, words[i].word))
            return words[i].type;
    return FRAME_UNTYPED;
}

struct frame_book *frame_book_new(void)
{
    struct frame_book *book = g_atomic_rc_box_new0(struct frame_book);
    struct frame_index *index = book->index = g_new0(struct frame_index, 1);
    index->stacks = g_array_new(false, false, sizeof(struct named_stack));
    index->frame_count = 1;
    index->names = g_string_chunk_new(SITE_PAGE);
    index->id_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    index->site_pages = g_ptr_array_new_with_free_func(g_free);
    return book;
}

struct frame_book *frame_book_ref(struct frame_book *book)
{
    return g_atomic_rc_box_acquire(book);
}

static void book_clear(struct frame_book *book)
{
    struct frame_index *index = book->index;
    for (unsigned page = 0; page < FRAME_PAGES && book->pages[page]; page++)
        g_free(book->pages[page]);
    g_mutex_clear(&index->unpacking);
    g_mutex_clear(&index->naming);
    g_array_unref(index->stacks);
    id_table_clear(&index->stack_by_id);
    g_string_chunk_free(index->names);
    g_hash_table_unref(index->id_by_name);
    id_table_clear(&index->id_by_line);
    id_table_clear(&index->id_by_constant);
    g_ptr_array_unref(index->site_pages);
    g_free(index);
}

void frame_book_unref(struct frame_book *book)
{
    g_atomic_rc_box_release_full(book, (GDestroyNotify)book_clear);
}

static size_t book_bytes(struct frame_book *book)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&book->index->naming);
    return book->index->bytes;
}

void frame_book_renew(struct frame_book **book)
{
    if (*book && book_bytes(*book) < RENEWAL_BYTES)
        return;
    g_clear_pointer(book, frame_book_unref);
    *book = frame_book_new();
}

uint32_t frame_book_size(struct frame_book *book)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&book->index->naming);
    return book->index->frame_count;
}

/* This and the next three need the naming lock. */
static uint32_t add_frame(struct frame_book *book, struct named_frame frame)
{
    uint32_t id = book->index->frame_count++;
    struct named_frame **page = &book->pages[id >> FRAME_PAGE_BITS];
    if (!*page)
        *page = g_new(struct named_frame, 1U << FRAME_PAGE_BITS);
    frame.method = frame.method ? frame.method : id;
    (*page)[id & ((1U << FRAME_PAGE_BITS) - 1)] = frame;
    book->index->bytes += FRAME_BYTES;
    return id;
}

static uint32_t find_named(struct frame_book *book, enum frame_origin origin, const char *name,
                           size_t class_length)
{
    struct frame_index *index = book->index;
    g_autofree char *key = g_strconcat((char[]){(char)('0' + origin), 0}, name, NULL);
    uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(index->id_by_name, key));
    if (id)
        return id;
    char *kept = g_string_chunk_insert(index->names, key);
    id = add_frame(book,
                   (struct named_frame){.name = kept + 1,
                                        .class_length = (uint32_t)MIN(class_length, strlen(name)),
                                        .origin = origin});
    g_hash_table_insert(index->id_by_name, kept, GUINT_TO_POINTER(id));
    return id;
}

static uint32_t find_method(struct frame_book *book, struct constants *constants,
                            struct value method)
{
    uint32_t id = id_table_get(&book->index->id_by_constant, method.bits, 0);
    if (id)
        return id;
    g_autoptr(GString) name = g_string_new(NULL);
    describe_value(constants, value_member(constants, method, "type"), name);
    size_t class_length = name->len;
    describe_method(constants, method, false, g_string_truncate(name, 0));
    bool is_application = method_is_application(constants, method);
    id = find_named(book, is_application ? FRAME_OF_APPLICATION : FRAME_OF_PLATFORM, name->str,
                    class_length);
    id_table_set(&book->index->id_by_constant, method.bits, 0, id);
    return id;
}

static uint32_t find_line(struct frame_book *book, uint32_t method, int32_t line)
{
    uint32_t id = id_table_get(&book->index->id_by_line, method, (uint32_t)line);
    if (id)
        return id;
    struct named_frame frame = *frame_book_at(book, method);
    g_autofree char *name = g_strdup_printf("%s:%d", frame.name, line);
    frame.name = g_string_chunk_insert(book->index->names, name);
    frame.line = line;
    id = add_frame(book, frame);
    id_table_set(&book->index->id_by_line, method, (uint32_t)line, id);
    return id;
}

uint32_t frame_book_method(struct frame_book *book, enum frame_origin origin, const char *name,
                           size_t class_length)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&book->index->naming);
    return find_named(book, origin, name, class_length);
}

uint32_t frame_book_label(struct frame_book *book, enum frame_origin origin, const char *name)
{
    return frame_book_method(book, origin, name, 0);
}

static struct site name_site(struct unpacking *work, struct value item)
{
    struct frame frame = frame_read(work->constants, item);
    g_autoptr(GString) type = g_string_new(NULL);
    describe_value(work->constants, frame.type, type);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&work->book->index->naming);
    uint32_t id = find_method(work->book, work->constants, frame.method);
    if (frame.line > 0 && frame.line <= INT32_MAX)
        id = find_line(work->book, id, (int32_t)frame.line);
    return site_of(id, frame_type_named(type->str));
}

static struct site find_site(struct unpacking *work, struct value item)
{
    union {
        uint32_t bits; /* never 0, since no frame's id is */
        struct site site;
    } known = {.bits = id_table_get(&work->site_by_constant, item.bits, 0)};
    if (!known.bits) {
        known.site = name_site(work, item);
        id_table_set(&work->site_by_constant, item.bits, 0, known.bits);
    }
    return known.site;
}

static struct site *take_room(struct unpacking *work, size_t count)
{
    if (count > work->room_left) {
        struct frame_index *index = work->book->index;
        work->room_left = MAX(count, MIN(count * work->count, (size_t)SITE_PAGE));
        work->room = g_new(struct site, work->room_left);
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->naming);
        g_ptr_array_add(index->site_pages, work->room);
        index->bytes += work->room_left * sizeof(struct site);
    }
    work->room_left -= count;
    work->room += count;
    return work->room - count;
}

static struct site gap_site(struct unpacking *work, const char *name)
{
    return site_of(frame_book_label(work->book, FRAME_OF_GAP, name), FRAME_UNTYPED);
}

static struct named_stack unpack_stack(struct unpacking *work, uint64_t id)
{
    struct record frames;
    uint32_t depth = 0;
    bool has_frames = stack_frames(work->constants, id, &frames);
    /* A frame takes at least a byte. */
    size_t most = (has_frames ? cursor_left(&frames.cursor) : 0) + 1;
    if (most > work->sites->len)
        g_array_set_size(work->sites, (unsigned)most);
    struct site *upward = (struct site *)work->sites->data;
    for (struct value item; has_frames && record_next(&frames, &item);)
        upward[depth++] = find_site(work, item);
    if (depth == 0)
        upward[depth++] = gap_site(work, "[no stack]");
    else if (stack_is_truncated(work->constants, id))
        upward[depth++] = gap_site(work, "[truncated]");
    struct site *sites = take_room(work, depth);
    for (uint32_t level = 0; level < depth; level++)
        sites[level] = upward[depth - 1 - level];
    return (struct named_stack){sites, depth};
}

static gpointer unpack_share(gpointer whole)
{
    struct unpacking own = *(const struct unpacking *)whole;
    struct unpacking *work = &own;
    work->constants = constants_new(work->snapshot);
    work->sites = g_array_new(false, false, sizeof(struct site));
    for (size_t first; (first = atomic_fetch_add(work->next, STACKS_PER_TURN)) < work->count &&
                       !progress_is_cancelled(work->progress);) {
        constants_trim(work->constants);
        for (size_t i = first; i < MIN(first + STACKS_PER_TURN, work->count); i++)
            if (work->stacks[i].depth == 0 && (i == 0 || work->ids[i] != work->ids[i - 1]))
                work->stacks[i] = unpack_stack(work, work->ids[i]);
    }
    id_table_clear(&work->site_by_constant);
    g_array_unref(work->sites);
    constants_free(work->constants);
    return NULL;
}

static struct named_stack known_stack(const struct frame_index *index, uint64_t id)
{
    uint32_t number = id_table_get(&index->stack_by_id, id, 0);
    return number ? g_array_index(index->stacks, struct named_stack, number - 1)
                  : (struct named_stack){0};
}

bool frame_book_unpack(struct frame_book *book, const struct snapshot *snapshot,
                       const uint64_t *ids, size_t count, struct named_stack *stacks,
                       struct progress *progress)
{
    struct frame_index *index = book->index;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->unpacking);
    size_t missing = 0;
    for (size_t i = 0; i < count; i++) {
        stacks[i] = known_stack(index, ids[i]);
        missing += stacks[i].depth == 0;
    }
    if (missing == 0)
        return true;
    atomic_size_t next = 0;
    struct unpacking whole = {book, snapshot, ids, stacks, count, &next, .progress = progress};
    workers_run(missing > (size_t)4 * STACKS_PER_TURN ? worker_count() : 1, unpack_share, &whole,
                0);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && ids[i] == ids[i - 1]) {
            stacks[i] = stacks[i - 1];
        } else if (stacks[i].depth > 0 && !id_table_get(&index->stack_by_id, ids[i], 0)) {
            g_array_append_val(index->stacks, stacks[i]);
            id_table_set(&index->stack_by_id, ids[i], 0, index->stacks->len);
        }
    }
    return !progress_is_cancelled(progress);
}

const struct named_frame *first_application_frame(const struct frame_book *book,
                                                  struct named_stack stack)
{
    for (uint32_t level = stack.depth; level-- > 0;) {
        const struct named_frame *frame = frame_book_at(book, stack.sites[level].frame);
        if (frame->origin == FRAME_OF_APPLICATION)
            return frame;
    }
    return NULL;
}
