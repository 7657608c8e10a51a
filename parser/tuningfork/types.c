#include "parser/tuningfork/types.h"

#define FEEDLET_TYPE "tuningfork.Feedlet"
#define GC_TIMER "GC"

enum {
    LEAST_ATTRIBUTE_BYTES = 8,
    ATTRIBUTE_LIMIT = 4096,
    TYPE_LIMIT = 1 << 16,
    FEED_ATTRIBUTE_LIMIT = 1 << 20
};

/* What follows a prefix is the timer's name. */
static const struct convention {
    const char *name;
    bool is_prefix, is_per_feedlet, is_stop;
} conventions[] = {
    {"Interval Start: ", true, false, false},
    {"Interval Stop: ", true, false, true},
    {"Feedlet Interval Start: ", true, true, false},
    {"Feedlet Interval Stop: ", true, true, true},
    {"GC Start", false, true, false},
    {"GC Stop", false, true, true},
};

/* Jikes RVM squeezes these into ints. */
static const struct {
    const char *type, *attribute;
    enum unit unit;
} unsigned_attributes[] = {
    {"Page Action", "Start Address", UNIT_ADDRESS},
    {"Heapsize", "Heapsize", UNIT_BYTES},
};

static struct layout *event_layout_new(const char *name, const char *description, bool has_duration)
{
    static const struct field start = {"startTime", "Start Time", .unit = UNIT_EPOCH_NANOSECONDS};
    static const struct field duration = {"duration", "Duration", .unit = UNIT_NANOSECONDS};
    static const struct field thread = {"eventThread", "Feedlet", .type_name = FEEDLET_TYPE,
                                        .kind = FIELD_STRUCT};
    struct layout *layout = layout_new(name, SHAPE_EVENT);
    layout->description = layout_keep(layout, *description ? description : NULL);
    layout->category = "TuningFork";
    layout_add_field_at(layout, &start, COLUMN_TS);
    if (has_duration)
        layout_add_field_at(layout, &duration, COLUMN_DUR);
    layout_add_field_at(layout, &thread, COLUMN_THREAD);
    return layout;
}

static uint32_t add_layout(struct feed *feed, struct layout *layout)
{
    layout_finish(layout);
    g_ptr_array_add(feed->layouts, layout);
    return feed->layouts->len - 1;
}

static void add_derived_texts(struct feed *feed, struct layout *layout, const char *second)
{
    layout->is_derived = true;
    layout_add_field(layout, &(struct field){"name", .kind = FIELD_TEXT});
    layout_add_field(layout, &(struct field){second, .kind = FIELD_TEXT});
    add_layout(feed, layout);
}

void types_begin(struct feed *feed)
{
    struct layout *feedlet = layout_new(FEEDLET_TYPE, SHAPE_THREAD);
    layout_add_field(feedlet, &(struct field){"javaName", .kind = FIELD_TEXT});
    layout_add_field(feedlet, &(struct field){"javaThreadId", .kind = FIELD_INTEGER});
    layout_add_field(feedlet, &(struct field){"osThreadId", .kind = FIELD_INTEGER});
    add_layout(feed, feedlet);
    add_derived_texts(
        feed, event_layout_new("tuningfork.Unpaired", "A start or stop that has no partner", false),
        "status");
    add_derived_texts(
        feed, event_layout_new("tuningfork.GCPause", "GC intervals, joined if they overlap", true),
        "cause");
}

static uint32_t add_interval_layout(struct feed *feed, const char *timer_name)
{
    g_autofree char *name = g_strconcat("Interval: ", timer_name, NULL);
    struct layout *layout = event_layout_new(name, "From a start to its stop", true);
    layout->is_derived = true;
    layout_add_field(layout, &(struct field){"doubtful", .kind = FIELD_BOOLEAN,
                                             .description = "Events were lost, or time went back"});
    if (feed->frequency != NANOSECOND_TICKS)
        layout_add_field(layout, &(struct field){"ticks", .description = "Its exact length"});
    return add_layout(feed, layout);
}

static uint32_t find_timer(struct feed *feed, const char *name, bool is_per_feedlet)
{
    GHashTable *known = feed->timer_by_name[is_per_feedlet];
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(known, name));
    if (!number) {
        char *kept = g_strdup(name);
        struct timer timer = {kept, add_interval_layout(feed, name), is_per_feedlet,
                              strcmp(name, GC_TIMER) == 0};
        number = g_array_append_val(feed->timers, timer)->len;
        g_hash_table_insert(known, kept, GUINT_TO_POINTER(number));
    }
    return number - 1;
}

static void apply_conventions(struct feed *feed, struct feed_type *type, const char *name)
{
    for (const struct convention *rule = conventions;
         rule < conventions + G_N_ELEMENTS(conventions); rule++) {
        if (rule->is_prefix ? !g_str_has_prefix(name, rule->name) : strcmp(name, rule->name) != 0)
            continue;
        type->timer = find_timer(feed, rule->is_prefix ? name + strlen(rule->name) : GC_TIMER,
                                 rule->is_per_feedlet);
        type->is_stop = rule->is_stop;
        type->has_reason = feed->is_jikes && !rule->is_prefix && type->counts[VALUE_INT] > 0;
    }
}

static void read_attribute(const struct feed *feed, struct cursor *cursor, struct layout *layout,
                           struct feed_type *type, enum value_kind kind)
{
    static const enum field_kind kinds[] = {FIELD_INTEGER, FIELD_INTEGER, FIELD_DOUBLE, FIELD_TEXT};
    g_autofree char *name = feed_read_text(cursor);
    g_autofree char *description = feed_read_text(cursor);
    struct field field = {name, .description = *description ? description : NULL,
                          .kind = kinds[kind]};
    unsigned place = layout->column_count - COLUMN_FIELDS;
    bool may_be_unsigned = feed->is_jikes && kind == VALUE_INT && place < 32;
    for (size_t i = 0; may_be_unsigned && i < G_N_ELEMENTS(unsigned_attributes); i++) {
        if (strcmp(layout->name, unsigned_attributes[i].type) == 0 &&
            strcmp(name, unsigned_attributes[i].attribute) == 0) {
            field.unit = unsigned_attributes[i].unit;
            type->unsigned_ints |= 1U << place;
        }
    }
    layout_add_field(layout, &field);
}

/* The limit that one more type with this many attributes would pass, or NULL. */
static const char *find_passed_limit(const struct feed *feed, uint64_t attribute_count)
{
    if (attribute_count > ATTRIBUTE_LIMIT)
        return "4,096 attributes in a type";
    if (feed->types->len == TYPE_LIMIT ||
        feed->attribute_count + attribute_count > FEED_ATTRIBUTE_LIMIT)
        return "65,536 types or 1,048,576 attributes in a feed";
    return NULL;
}

static struct layout *read_layout(struct feed *feed, struct cursor *cursor, struct feed_type *type)
{
    g_autofree char *name = feed_read_text(cursor);
    g_autofree char *description = feed_read_text(cursor);
    struct layout *layout = event_layout_new(name, description, false);
    uint64_t total = 0;
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
        total += type->counts[kind] = (uint32_t)feed_int(cursor);
    bool is_there = total <= cursor_left(cursor) / LEAST_ATTRIBUTE_BYTES;
    feed->passed_limit = is_there ? find_passed_limit(feed, total) : NULL;
    if (!is_there || feed->passed_limit)
        cursor_fail(cursor);
    for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++)
        for (uint32_t i = 0; i < type->counts[kind] && !cursor_failed(cursor); i++)
            read_attribute(feed, cursor, layout, type, kind);
    if (feed->frequency != NANOSECOND_TICKS)
        layout_add_field(layout, &(struct field){"tick", .description = "On the feed's own clock",
                                                 .is_derived = true});
    return layout;
}

/* A writer may send its definitions again; the first of each id holds. */
void types_read(struct feed *feed, struct cursor *cursor, struct batch *batch)
{
    int32_t id = feed_int(cursor);
    struct feed_type type = {.timer = NO_TIMER};
    struct layout *layout = read_layout(feed, cursor, &type);
    if (cursor_failed(cursor) || id_table_get(&feed->type_by_id, (uint32_t)id, 0)) {
        layout_unref(layout);
        return;
    }
    type.layout = add_layout(feed, layout);
    feed->attribute_count += layout->column_count - COLUMN_FIELDS;
    apply_conventions(feed, &type, layout->name);
    id_table_set(&feed->type_by_id, (uint32_t)id, 0, g_array_append_val(feed->types, type)->len);
    g_autofree char *key = g_strdup_printf("type:%d", id);
    batch_add_property(batch, key, layout->name);
}
