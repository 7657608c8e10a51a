#include "viewer/screen/views/memory/sheets.h"

#include "index/objects/stores.h"
#include "viewer/output/units.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_ROWS = 2000,
    CURVE_WIDTH = 16,
    HISTOGRAM_WIDTH = 12
};

struct maker {
    const struct heap *heap;
    struct span range;
    struct sheet *sheet;
};

static void add_row(const struct maker *maker, const char *const *cells, const double *numbers,
                    struct sheet_address link)
{
    if (maker->sheet->links->len == MOST_ROWS)
        return;
    page_add_row(&maker->sheet->page, cells, numbers);
    g_array_append_val(maker->sheet->links, link);
}

static struct sheet_address link_to(uint64_t id)
{
    return (struct sheet_address){SHEET_REFERENCES, .id = id};
}

static struct spelling spell_size(int64_t bytes)
{
    return spell_bytes((double)bytes);
}

static struct spelling spell_id(uint64_t id)
{
    return spell_integer(NULL, (int64_t)id, UNIT_NONE);
}

/* Appends the descriptor at the start of the text as Java spells it, but without its package. */
static void append_type(GString *out, const char *text)
{
    static const char letters[] = "BCDFIJSZ";
    static const char *const primitives[] = {"byte", "char", "double", "float",
                                             "int",  "long", "short",  "boolean"};
    size_t depth = strspn(text, "[");
    text += depth;
    const char *letter = *text ? strchr(letters, *text) : NULL;
    text += *text == 'L';
    g_autofree char *name = g_strndup(text, strcspn(text, ";"));
    const char *slash = strrchr(name, '/');
    g_string_append(out, letter ? primitives[letter - letters] : slash ? slash + 1 : name);
    while (depth-- > 0)
        g_string_append(out, "[]");
}

/* "String[]" for a type, and "HashMap.put@12" for a site. */
static char *short_name(const struct heap *heap, uint32_t name)
{
    const char *text = name < heap->names->len ? heap_name(heap, name) : NULL;
    if (!text)
        return g_strdup("(unknown)");
    GString *out = g_string_new(NULL);
    const char *method = strchr(text, ':');
    append_type(out, text);
    if (method)
        g_string_append_printf(out, ".%.*s@%s", (int)strcspn(method + 1, "("), method + 1,
                               strrchr(text, ':') + 1);
    return g_string_free(out, false);
}

static struct spelling spell_lifetime(const struct heap *heap, const struct object *object)
{
    if (object->died == NEVER)
        return (struct spelling){"unknown"};
    return spell("%s%s", object_is_survivor(heap, object) ? ">= " : "",
                 spell_size(object_lifetime(heap, object)).text);
}

static double ratio(int64_t part, int64_t whole)
{
    return (double)part / (double)whole;
}

static struct spelling spell_share(int64_t part, int64_t whole)
{
    return part > 0 ? spell_percent(ratio(part, whole)) : (struct spelling){"-"};
}

static unsigned last_bar(const struct heap *heap)
{
    return age_bar(heap->end - heap->start);
}

/* The bars before this one are shown as one, since the trace cannot tell them apart. */
static unsigned first_sure_bar(const struct heap *heap)
{
    int64_t resolution = heap_resolution(heap);
    return resolution == NEVER ? last_bar(heap) : age_bar(resolution);
}

static struct tally tally_between(const struct lifetimes *group, unsigned first, unsigned end)
{
    struct tally sum = {0};
    for (unsigned bar = first; bar < end; bar++)
        tally_add(&sum, &group->bars[bar]);
    return sum;
}

/* The bar at which a histogram's step ends. It takes the last HISTOGRAM_WIDTH doublings. */
static unsigned step_end(const struct heap *heap, unsigned step)
{
    unsigned end = last_bar(heap) + 1;
    return step + 1 == HISTOGRAM_WIDTH ? AGE_BARS
                                       : MAX(end, HISTOGRAM_WIDTH) - HISTOGRAM_WIDTH + step + 1;
}

static char *small_histogram(const struct heap *heap, const struct lifetimes *group)
{
    GString *out = g_string_new(NULL);
    for (unsigned step = 0; step < HISTOGRAM_WIDTH; step++) {
        int64_t count =
            tally_between(group, step ? step_end(heap, step - 1) : 0, step_end(heap, step)).objects;
        g_string_append(out, count ? level_glyph(sqrt((double)count / (double)group->all.objects))
                                   : "·");
    }
    return g_string_free(out, false);
}

static void make_groups(const struct maker *maker, enum sheet_kind kind)
{
    static const struct grid_column columns[] = {
        {"Name", FIT_KEEP_BOTH, 0},   {"Objects", FIT_RIGHT, 0}, {"Bytes", FIT_RIGHT, 0},
        {"Long-lived", FIT_RIGHT, 0}, {"Unsure", FIT_RIGHT, 0},  {"Lifetimes", FIT_LEFT, 0}};
    const struct heap *heap = maker->heap;
    enum lifetime_key key = kind == SHEET_TYPES ? LIFETIMES_BY_TYPE : LIFETIMES_BY_SITE;
    g_autoptr(GArray) groups = lifetimes_compute(heap, key, maker->range.from, maker->range.to);
    if (kind == SHEET_LONG_LIVED)
        lifetimes_sort_by_long_lived(groups);
    PAGE_SET_COLUMNS(&maker->sheet->page, columns);
    maker->sheet->page.drawn_columns = 1U << 5;
    maker->sheet->page.caption =
        g_strdup_printf("Long-lived: over %s. Unsure: no known end. Bars double from %s.",
                        spell_size((heap->end - heap->start) / LONG_LIFE_PARTS).text,
                        spell_size(age_bar_start(step_end(heap, 0))).text);
    for (unsigned i = 0; i < groups->len; i++) {
        const struct lifetimes *group = &g_array_index(groups, struct lifetimes, i);
        const struct tally *all = &group->all;
        g_autofree char *name = short_name(heap, group->name);
        g_autofree char *histogram = small_histogram(heap, group);
        if (kind != SHEET_LONG_LIVED || group->long_lived.objects > 0)
            add_row(maker,
                    (const char *[]){
                        name, spell_count(all->objects).text, spell_size(all->bytes).text,
                        spell_size(group->long_lived.bytes).text,
                        spell_share(all->survivors + all->unknown_fates, all->objects).text,
                        histogram},
                    (double[]){(double)all->objects, (double)all->bytes,
                               (double)group->long_lived.bytes,
                               ratio(all->survivors + all->unknown_fates, all->objects)},
                    (struct sheet_address){SHEET_SURVIVAL, key, .name = group->name});
    }
}

/* The part that rests on open lifetimes is shaded. */
static char *long_bar(struct tally part, int64_t whole)
{
    GString *out = g_string_new(NULL);
    int64_t settled = part.objects - part.survivors - part.unknown_fates;
    for (int64_t i = 0; i * whole < part.objects * CURVE_WIDTH; i++)
        g_string_append(out, i * whole < settled * CURVE_WIDTH ? "█" : "░");
    return g_string_free(out, false);
}

/* Where the row of the survival table that starts at `bar` ends. */
static unsigned next_bar(const struct heap *heap, unsigned bar)
{
    return bar == 0 ? MAX(first_sure_bar(heap), 1) : MIN(bar + 1, AGE_BARS);
}

static void add_ages(const struct maker *maker, const struct lifetimes *group)
{
    struct sheet_address link = maker->sheet->address;
    link.kind = SHEET_OBJECTS;
    for (link.bar = 0; link.bar < AGE_BARS; link.bar = next_bar(maker->heap, link.bar)) {
        struct tally reaching = lifetimes_reaching(group, link.bar);
        struct tally ending = tally_between(group, link.bar, next_bar(maker->heap, link.bar));
        g_autofree char *curve = long_bar(reaching, group->all.objects);
        g_autofree char *histogram = long_bar(ending, group->all.objects);
        if (reaching.objects > 0)
            add_row(maker,
                    (const char *[]){spell_size(age_bar_start(link.bar)).text,
                                     spell_share(reaching.bytes, group->all.bytes).text,
                                     spell_share(reaching.objects, group->all.objects).text, curve,
                                     spell_count(ending.objects).text, histogram},
                    (double[]){(double)age_bar_start(link.bar),
                               ratio(reaching.bytes, group->all.bytes),
                               ratio(reaching.objects, group->all.objects), (double)ending.objects},
                    link);
    }
}

static char *group_name(const struct maker *maker)
{
    const struct sheet_address *address = &maker->sheet->address;
    return address->key == LIFETIMES_OF_ALL ? g_strdup("All objects")
                                            : short_name(maker->heap, address->name);
}

static void make_survival(const struct maker *maker)
{
    static const struct grid_column columns[] = {
        {"Age", FIT_RIGHT, 0},     {"Bytes", FIT_RIGHT, 0},    {"Objects", FIT_RIGHT, 0},
        {"Reach it", FIT_LEFT, 0}, {"End here", FIT_RIGHT, 0}, {"Lifetimes", FIT_LEFT, 0}};
    const struct sheet_address *address = &maker->sheet->address;
    g_autoptr(GArray) groups =
        lifetimes_compute(maker->heap, address->key, maker->range.from, maker->range.to);
    g_autofree char *name = group_name(maker);
    PAGE_SET_COLUMNS(&maker->sheet->page, columns);
    maker->sheet->page.drawn_columns = 1U << 3 | 1U << 5;
    maker->sheet->page.caption =
        g_strdup_printf("%s. ░ is a lower bound or an unknown fate.", name);
    for (unsigned i = 0; i < groups->len; i++)
        if (g_array_index(groups, struct lifetimes, i).name == address->name)
            add_ages(maker, &g_array_index(groups, struct lifetimes, i));
}

static void make_objects(const struct maker *maker)
{
    static const struct grid_column columns[] = {{"Object", FIT_RIGHT, 0},
                                                 {"Size", FIT_RIGHT, 0},
                                                 {"Lifetime", FIT_RIGHT, 0},
                                                 {"Type", FIT_KEEP_END, 0},
                                                 {"Site", FIT_KEEP_BOTH, 0}};
    const struct heap *heap = maker->heap;
    const struct sheet_address *address = &maker->sheet->address;
    unsigned end_bar = next_bar(heap, address->bar);
    int64_t count = 0;
    PAGE_SET_COLUMNS(&maker->sheet->page, columns);
    for (uint32_t i = heap_seek(heap, maker->range.from); i < heap->count; i++) {
        const struct object *object = &heap->objects[i];
        unsigned bar = age_bar(object_lifetime(heap, object));
        if (object->born >= maker->range.to || object->is_boot || !object->matches ||
            object_key(object, address->key) != address->name || bar < address->bar ||
            bar >= end_bar || ++count > MOST_ROWS)
            continue;
        g_autofree char *type = short_name(heap, object->type);
        g_autofree char *site = short_name(heap, object->site);
        uint64_t id = (uint64_t)object_id(heap, object);
        add_row(maker,
                (const char *[]){spell_id(id).text, spell_size(object->size).text,
                                 spell_lifetime(heap, object).text, type, site},
                (double[]){(double)id, (double)object->size,
                           object->died == NEVER ? NAN : (double)object_lifetime(heap, object)},
                link_to(id));
    }
    g_autofree char *name = group_name(maker);
    maker->sheet->page.caption = g_strdup_printf(
        "%s: %s lived from %s to %s%s", name, spell_count(count).text,
        spell_size(age_bar_start(address->bar)).text, spell_size(age_bar_start(end_bar)).text,
        count > MOST_ROWS ? "; the first are listed" : "");
}

static void make_old_to_young(const struct maker *maker, struct progress *progress)
{
    static const struct grid_column columns[] = {{"Older", FIT_KEEP_END, 0},
                                                 {"Younger", FIT_KEEP_END, 0},
                                                 {"Stores", FIT_RIGHT, 0},
                                                 {"Widest gap", FIT_RIGHT, 0}};
    const struct heap *heap = maker->heap;
    struct store_totals totals = stores_count(heap, maker->range.from, maker->range.to, progress);
    g_autoptr(GArray) pairs = totals.pairs;
    PAGE_SET_COLUMNS(&maker->sheet->page, columns);
    maker->sheet->page.caption =
        g_strdup_printf("%s of %s stores are old-to-young; %s name unknown objects.",
                        spell_count(totals.old_to_young).text, spell_count(totals.all).text,
                        spell_count(totals.unknown).text);
    for (unsigned i = 0; i < pairs->len; i++) {
        const struct old_to_young *pair = &g_array_index(pairs, struct old_to_young, i);
        g_autofree char *older = short_name(heap, pair->source_type);
        g_autofree char *younger = short_name(heap, pair->target_type);
        add_row(maker,
                (const char *[]){pair->is_from_boot ? "(boot image)" : older, younger,
                                 spell_count(pair->count).text, spell_size(pair->widest).text},
                (double[]){(double)pair->count, (double)pair->widest},
                link_to((uint64_t)object_id(heap, &heap->objects[pair->source])));
    }
}

static char *type_of(const struct heap *heap, uint64_t id)
{
    uint32_t index = heap_find(heap, id);
    if (heap_is_boot_id(heap, id))
        return g_strdup("(boot image)");
    return short_name(heap, index == NO_OBJECT ? 0 : heap->objects[index].type);
}

static const char *state_at(const struct heap *heap, uint64_t id, int64_t moment)
{
    uint32_t index = heap_find(heap, id);
    if (index == NO_OBJECT)
        return "not traced";
    const struct object *object = &heap->objects[index];
    if (moment < object->born)
        return "not born yet";
    if (object->died == NEVER)
        return "fate unknown";
    if (moment >= object_collected(heap, object))
        return "collected";
    return moment <= object->died ? "live" : "past its stamp";
}

static void make_references(const struct maker *maker, int64_t moment, struct progress *progress)
{
    static const struct grid_column columns[] = {
        {"Reference", FIT_LEFT, 0}, {"Object", FIT_RIGHT, 0}, {"Type", FIT_KEEP_END, 0},
        {"Offset", FIT_RIGHT, 0},   {"Stored", FIT_RIGHT, 0}, {"Now", FIT_LEFT, 0}};
    const struct heap *heap = maker->heap;
    uint64_t id = maker->sheet->address.id;
    uint32_t index = heap_find(heap, id);
    g_autofree char *own_type = type_of(heap, id);
    g_autoptr(GArray) references = references_at(heap, id, moment, progress);
    PAGE_SET_COLUMNS(&maker->sheet->page, columns);
    maker->sheet->page.caption = g_strdup_printf(
        "%s %" PRIu64 ", lifetime %s. At the cursor: %s.", own_type, id,
        index == NO_OBJECT ? "unknown" : spell_lifetime(heap, &heap->objects[index]).text,
        state_at(heap, id, moment));
    for (unsigned i = 0; i < references->len; i++) {
        const struct reference *reference = &g_array_index(references, struct reference, i);
        uint64_t other = reference->source == id ? reference->target : reference->source;
        g_autofree char *type = type_of(heap, other);
        add_row(maker,
                (const char *[]){reference->source == id ? "points to" : "held by",
                                 spell_id(other).text, type, spell_id(reference->offset).text,
                                 spell_size(reference->stored).text, state_at(heap, other, moment)},
                (double[]){(double)other, (double)reference->offset, (double)reference->stored},
                link_to(other));
    }
}

struct sheet sheet_compute(const struct heap *heap, struct sheet_address address, struct span range,
                           int64_t moment, struct progress *progress)
{
    struct sheet sheet = {.address = address,
                          .links = g_array_new(false, false, sizeof(struct sheet_address))};
    const struct maker maker = {heap, range, &sheet};
    if (address.kind == SHEET_SURVIVAL)
        make_survival(&maker);
    else if (address.kind == SHEET_OLD_TO_YOUNG)
        make_old_to_young(&maker, progress);
    else if (address.kind == SHEET_OBJECTS)
        make_objects(&maker);
    else if (address.kind == SHEET_REFERENCES)
        make_references(&maker, moment, progress);
    else
        make_groups(&maker, address.kind);
    return sheet;
}

void sheet_clear(struct sheet *sheet)
{
    page_clear(&sheet->page);
    g_clear_pointer(&sheet->links, g_array_unref);
}
