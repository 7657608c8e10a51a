#include "parser/tuningfork/survey.h"

#include "parser/tuningfork/types.h"

#include <inttypes.h>

#define JIKES_SPACE "type_space:org.jikesrvm"

enum {
    MOST_DEFINITION_BYTES = 32 << 20,
    VERSION_OFFSET = 8
};

enum operation {
    OPERATION_ADD = 1,
    OPERATION_REMOVE,
    OPERATION_DESCRIBE
};

struct survey {
    struct feed *feed;
    struct batch *batch;
    struct chunk_walk walk;
    GHashTable *places;   /* of the keys in batch.properties, plus 1 */
    GHashTable *settings; /* the latest value of each property, until the feed has begun */
    GArray *postponed;    /* struct feed_chunk: what depends on properties and type spaces */
    char *format_version;
    int64_t chunks, event_chunks, first_tick;
    bool has_feedlet_news;
};

static struct property *find_property(const struct survey *survey, const char *key)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(survey->places, key));
    return number ? &g_array_index(survey->batch->properties, struct property, number - 1) : NULL;
}

static void set_property(struct survey *survey, const char *key, const char *value)
{
    struct property *old = find_property(survey, key);
    if (survey->settings)
        g_hash_table_insert(survey->settings, g_strdup(key), g_strdup(value));
    if (old) {
        g_free(old->value);
        old->value = g_strdup(value);
        return;
    }
    batch_add_property(survey->batch, key, value);
    g_hash_table_insert(survey->places, g_strdup(key),
                        GUINT_TO_POINTER(survey->batch->properties->len));
}

static void read_value(struct survey *survey, struct cursor *cursor, const char *key)
{
    g_autofree char *value = feed_read_text(cursor);
    if (!cursor_failed(cursor))
        set_property(survey, key, value);
}

static void read_property(struct survey *survey, struct cursor *cursor)
{
    g_autofree char *key = feed_read_text(cursor);
    read_value(survey, cursor, key);
}

static void read_string(struct survey *survey, struct cursor *cursor)
{
    g_autofree char *key = g_strdup_printf("string:%d", feed_int(cursor));
    read_value(survey, cursor, key);
}

static void read_space(struct survey *survey, struct cursor *cursor)
{
    g_autofree char *key = g_strdup_printf("space:%d", feed_int(cursor));
    read_value(survey, cursor, key);
}

static void read_type(struct survey *survey, struct cursor *cursor)
{
    types_read(survey->feed, cursor, survey->batch);
}

static void read_figure(struct survey *survey, struct cursor *cursor, const char *key)
{
    g_autofree char *value = g_strdup_printf("%" PRIu64, cursor_big_endian(cursor, 4));
    if (!cursor_failed(cursor))
        set_property(survey, key, value);
}

static struct feed_feedlet *find_feedlet(struct feed *feed, int32_t id)
{
    uint32_t number = id_table_get(&feed->feedlet_by_id, (uint32_t)id, 0);
    if (!number) {
        number = g_array_append_val(feed->feedlets, (struct feed_feedlet){.id = id})->len;
        id_table_set(&feed->feedlet_by_id, (uint32_t)id, 0, number);
    }
    return &g_array_index(feed->feedlets, struct feed_feedlet, number - 1);
}

static void read_description(struct survey *survey, struct cursor *cursor,
                             struct feed_feedlet *feedlet)
{
    g_autofree char *key = feed_read_text(cursor);
    g_autofree char *value = feed_read_text(cursor);
    if (cursor_failed(cursor))
        return;
    if (strcmp(key, "name") == 0) {
        g_free(feedlet->name);
        feedlet->name = g_steal_pointer(&value);
    } else if (strcmp(key, "tid") == 0) {
        feedlet->os_id = g_ascii_strtoll(value, NULL, 10);
    } else {
        g_autofree char *full_key = g_strdup_printf("feedlet:%d:%s", feedlet->id, key);
        set_property(survey, full_key, value);
    }
}

static void read_operation(struct survey *survey, struct cursor *cursor)
{
    int32_t code = feed_int(cursor);
    int32_t id = feed_int(cursor);
    if (cursor_failed(cursor) || code < OPERATION_ADD || code > OPERATION_DESCRIBE) {
        cursor_fail(cursor);
        return;
    }
    struct feed_feedlet *feedlet = find_feedlet(survey->feed, id);
    feedlet->is_removed |= code == OPERATION_REMOVE;
    if (code == OPERATION_DESCRIBE)
        read_description(survey, cursor, feedlet);
}

static void read_list(struct survey *survey, struct cursor *cursor,
                      void (*read_item)(struct survey *, struct cursor *))
{
    for (uint64_t left = cursor_big_endian(cursor, 4); left > 0 && !cursor_failed(cursor); left--)
        read_item(survey, cursor);
}

static void read_body(struct survey *survey, struct cursor *cursor, uint32_t type)
{
    static void (*const item_readers[])(struct survey *,
                                        struct cursor *) = {[FEED_PROPERTIES] = read_property,
                                                            [FEED_FEEDLETS] = read_operation,
                                                            [FEED_TYPES] = read_type,
                                                            [FEED_STRINGS] = read_string};
    if (type == FEED_TYPE_SPACE) {
        g_autofree char *name = feed_read_text(cursor);
        g_autofree char *key = g_strconcat("type_space:", name, NULL);
        read_figure(survey, cursor, key);
    } else if (type != FEED_HEAP_SPACES) {
        read_list(survey, cursor, item_readers[type]);
    } else if (survey->feed->is_jikes) {
        read_list(survey, cursor, read_space);
        read_figure(survey, cursor, "feed:page_size");
        read_figure(survey, cursor, "feed:heap_start");
        read_figure(survey, cursor, "feed:heap_end");
    }
}

static void read_definitions(struct survey *survey, const struct feed_chunk *chunk)
{
    const struct source *source = survey->feed->source;
    size_t length = MIN(chunk->end - chunk->start, MOST_DEFINITION_BYTES);
    g_autofree uint8_t *body = source_load(source, chunk->start, length);
    struct cursor cursor = cursor_over(body, body ? length : 0);
    survey->feed->passed_limit = NULL;
    if (body)
        read_body(survey, &cursor, chunk->type);
    const char *limit = survey->feed->passed_limit;
    if (!limit && cursor_failed(&cursor) && length < chunk->end - chunk->start)
        limit = "32 MiB in a chunk";
    if (limit)
        source_damage(source, survey->batch, chunk->start,
                      "definitions pass the limit of %s; those before it were kept", limit);
    else if (!body || cursor_failed(&cursor))
        source_damage(source, survey->batch, chunk->start,
                      "a definition in a chunk of type %u is malformed; those before it were kept",
                      chunk->type);
}

static void survey_chunk(struct survey *survey, const struct feed_chunk *chunk)
{
    survey->chunks++;
    survey->has_feedlet_news |= chunk->type == FEED_FEEDLETS;
    if (chunk->type == FEED_EVENTS) {
        survey->event_chunks++;
        find_feedlet(survey->feed, chunk->feedlet);
        if (chunk->end - chunk->start >= EVENTS_HEADER_BYTES + sizeof chunk->first_tick)
            survey->first_tick = MIN(survey->first_tick, chunk->first_tick);
    } else if (chunk->type == FEED_TYPES || chunk->type == FEED_HEAP_SPACES) {
        g_array_append_vals(survey->postponed, chunk, 1);
    } else if (chunk->type >= FEED_PROPERTIES && chunk->type <= FEED_STRINGS) {
        read_definitions(survey, chunk);
    }
}

static void apply_settings(struct survey *survey)
{
    struct feed *feed = survey->feed;
    g_autoptr(GHashTable) settings = g_steal_pointer(&survey->settings);
    const char *frequency = g_hash_table_lookup(settings, "Tick Frequency");
    feed->is_jikes = g_hash_table_contains(settings, JIKES_SPACE);
    feed->version =
        g_strdup(g_hash_table_lookup(settings, feed->is_jikes ? "rvm version" : "java.version"));
    gint64 ticks = NANOSECOND_TICKS;
    if (frequency)
        g_ascii_string_to_signed(frequency, 10, 1, INT64_MAX, &ticks, NULL);
    feed->frequency = ticks;
}

static char *read_format_version(const struct source *source)
{
    uint8_t header[FEED_HEADER_BYTES + CURSOR_SLACK] = {0};
    source_read(source, 0, header, FEED_HEADER_BYTES);
    struct cursor cursor = cursor_over(header + VERSION_OFFSET, FEED_HEADER_BYTES - VERSION_OFFSET);
    int32_t major = feed_int(&cursor);
    return g_strdup_printf("%d.%d", major, feed_int(&cursor));
}

static void add_totals(const struct survey *survey)
{
    const struct feed *feed = survey->feed;
    int64_t removed = 0;
    for (unsigned i = 0; i < feed->feedlets->len; i++)
        removed += g_array_index(feed->feedlets, struct feed_feedlet, i).is_removed;
    batch_add_property(survey->batch, "feed:version", survey->format_version);
    feed_add_figure(survey->batch, "feed:bytes", (int64_t)feed->length);
    feed_add_figure(survey->batch, "feed:whole_chunks", survey->chunks);
    feed_add_figure(survey->batch, "feed:event_chunks", survey->event_chunks);
    feed_add_figure(survey->batch, "feed:unfinished_tail_bytes", (int64_t)survey->walk.tail_bytes);
    feed_add_figure(survey->batch, "feed:feedlets_removed", removed);
}

struct survey *survey_new(struct feed *feed)
{
    struct survey *survey = g_new(struct survey, 1);
    *survey =
        (struct survey){.feed = feed,
                        .walk = {feed->source, FEED_HEADER_BYTES},
                        .places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        .postponed = g_array_new(false, false, sizeof(struct feed_chunk)),
                        .format_version = read_format_version(feed->source),
                        .first_tick = INT64_MAX};
    types_begin(feed);
    return survey;
}

void survey_free(struct survey *survey)
{
    g_hash_table_unref(survey->places);
    g_clear_pointer(&survey->settings, g_hash_table_unref);
    g_array_unref(survey->postponed);
    g_free(survey->format_version);
    g_free(survey);
}

bool survey_has_begun(const struct survey *survey)
{
    return !survey->settings;
}

static void walk_new_chunks(struct survey *survey)
{
    struct source *source = survey->feed->source;
    struct chunk_walk *walk = &survey->walk;
    walk->length = source_extend(source, UINT64_MAX);
    walk->told = survey->batch;
    walk->may_grow = source->is_growing;
    for (struct feed_chunk chunk; chunk_walk_next(walk, &chunk);)
        survey_chunk(survey, &chunk);
    survey->feed->length = MIN(walk->offset, walk->length);
}

bool survey_catch_up(struct survey *survey, struct batch *batch)
{
    struct feed *feed = survey->feed;
    unsigned known_feedlets = feed->feedlets->len;
    survey->batch = batch;
    survey->has_feedlet_news = false;
    batch->replaces_properties = survey->chunks > 0;
    g_hash_table_remove_all(survey->places);
    walk_new_chunks(survey);
    if (!survey_has_begun(survey) && (survey->first_tick != INT64_MAX || !feed->source->is_growing))
        apply_settings(survey);
    if (!survey_has_begun(survey))
        return false;
    feed->start_ts = survey->first_tick == INT64_MAX ? 0 : feed_time(feed, survey->first_tick);
    for (unsigned i = 0; i < survey->postponed->len; i++)
        read_definitions(survey, &g_array_index(survey->postponed, struct feed_chunk, i));
    g_array_set_size(survey->postponed, 0);
    if (!feed->source->is_growing)
        add_totals(survey);
    return survey->has_feedlet_news || feed->feedlets->len > known_feedlets;
}
