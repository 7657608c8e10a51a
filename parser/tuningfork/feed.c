#include "parser/tuningfork/feed.h"

#include "parser/java_text.h"

#include <inttypes.h>

/* Ticks from the year 2000 on count from 1970: no machine has been up for so long. */
#define EARLIEST_WALL_TS INT64_C(946684800000000000)

char *feed_read_text(struct cursor *cursor)
{
    size_t length;
    const uint8_t *bytes = feed_string(cursor, &length);
    g_autoptr(GString) text = g_string_new(NULL);
    if (bytes)
        java_text_append_utf8(text, bytes, length);
    return g_utf8_make_valid(text->str, (gssize)text->len);
}

void feed_add_figure(struct batch *batch, const char *key, int64_t figure)
{
    g_autofree char *value = g_strdup_printf("%" PRId64, figure);
    batch_add_property(batch, key, value);
}

struct feed *feed_new(struct source *source)
{
    struct feed *feed = g_atomic_rc_box_new0(struct feed);
    feed->source = source_ref(source);
    feed->layouts = g_ptr_array_new_with_free_func((GDestroyNotify)layout_unref);
    feed->types = g_array_new(false, false, sizeof(struct feed_type));
    feed->timers = g_array_new(false, false, sizeof(struct timer));
    feed->feedlets = g_array_new(false, false, sizeof(struct feed_feedlet));
    for (size_t i = 0; i < G_N_ELEMENTS(feed->timer_by_name); i++)
        feed->timer_by_name[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return feed;
}

struct feed *feed_ref(struct feed *feed)
{
    return g_atomic_rc_box_acquire(feed);
}

static void feed_clear(struct feed *feed)
{
    for (unsigned i = 0; i < feed->feedlets->len; i++)
        g_free(g_array_index(feed->feedlets, struct feed_feedlet, i).name);
    for (size_t i = 0; i < G_N_ELEMENTS(feed->timer_by_name); i++)
        g_hash_table_unref(feed->timer_by_name[i]);
    g_array_unref(feed->feedlets);
    g_array_unref(feed->timers);
    g_array_unref(feed->types);
    g_ptr_array_unref(feed->layouts);
    id_table_clear(&feed->type_by_id);
    id_table_clear(&feed->feedlet_by_id);
    source_unref(feed->source);
    g_free(feed->version);
}

void feed_unref(struct feed *feed)
{
    g_atomic_rc_box_release_full(feed, (GDestroyNotify)feed_clear);
}

/* A feed names no process, so on the wall clock it joins the JVM that ran at the same time. */
void feed_begin_batch(const struct feed *feed, struct batch *batch)
{
    bool is_wall = feed->start_ts >= EARLIEST_WALL_TS;
    batch_set_layouts(batch, feed->layouts);
    batch->chunk = (struct chunk_header){
        .start_ts = feed->start_ts,
        .end_ts = feed->start_ts,
        .clock = is_wall ? CLOCK_WALL : CLOCK_UPTIME,
        .jvm = {.clock_origin = feed->start_ts, .version = g_strdup(feed->version)},
        .producer = g_strdup(feed->is_jikes ? "Jikes RVM" : "TuningFork trace library"),
        .is_from_agent = is_wall};
}

uint32_t feed_add_thread(const struct feed *feed, struct batch *batch, uint32_t feedlet)
{
    const struct feed_feedlet *entry = &g_array_index(feed->feedlets, struct feed_feedlet, feedlet);
    g_autofree char *placeholder = entry->name ? NULL : g_strdup_printf("feedlet %d", entry->id);
    const uint64_t words[] = {batch_add_text(batch, entry->name ? entry->name : placeholder),
                              (uint32_t)entry->id, (uint64_t)entry->os_id};
    size_t start = batch_begin_record(batch, G_N_ELEMENTS(words));
    memcpy(&g_array_index(batch->words, uint64_t, start), words, sizeof words);
    return batch_end_record(batch, LAYOUT_FEEDLET, start, G_N_ELEMENTS(words));
}
