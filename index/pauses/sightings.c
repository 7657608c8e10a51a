#include "index/pauses/sightings.h"

#include "index/model/describe.h"
#include "index/query/spans.h"

struct search {
    const struct pause *pause;
    int64_t from, to;
    struct scan *scan;
    struct spans *spans;
    uint32_t *place_of_feedlet; /* its index in `sightings` + 1 */
    GArray *sightings;
};

static int64_t last_moment(const struct search *search, int64_t ts, int64_t dur)
{
    return MIN(saturating_add(ts, MAX(dur, 0)), search->to);
}

static bool is_news(const struct search *search, uint32_t feedlet, int64_t ts, int64_t dur)
{
    int64_t moment = last_moment(search, ts, dur);
    uint32_t place = search->place_of_feedlet[feedlet];
    if (!place)
        return moment >= search->from;
    const struct sighting *old = &g_array_index(search->sightings, struct sighting, place - 1);
    int64_t old_moment = last_moment(search, old->ts, old->dur);
    return moment != old_moment ? moment > old_moment : ts > old->ts;
}

static void keep(struct search *search, struct sighting sighting)
{
    uint32_t *place = &search->place_of_feedlet[sighting.feedlet];
    if (!*place)
        *place = g_array_set_size(search->sightings, search->sightings->len + 1)->len;
    g_array_index(search->sightings, struct sighting, *place - 1) = sighting;
}

static void search_block(struct search *search, const struct block_ref *ref)
{
    const struct spans *spans = search->spans;
    if (ref->jvm_id != search->pause->jvm_id || !meaning_tells_state(ref->type->meaning) ||
        !spans_load(search->spans, search->scan, ref, search->from, search->to, 0))
        return;
    g_auto(ColumnView) stacks = column_open(ref, ref->block, COLUMN_STACK);
    for (uint32_t i = spans->count; i-- > 0;) {
        uint32_t feedlet = spans->feedlet_of_code[spans->thread_code[i]];
        if (!feedlet || !is_news(search, feedlet, spans->ts[i], spans->dur[i]))
            continue;
        uint64_t stack = column_get(&stacks, rows_at(&search->scan->rows, i));
        if (stack)
            keep(search, (struct sighting){.feedlet = feedlet,
                                           .type = ref->type->name,
                                           .state = spans->state[i],
                                           .ts = spans->ts[i],
                                           .dur = spans->dur[i],
                                           .stack = stack});
    }
}

static bool is_late(const struct pause *pause, const char *thread)
{
    if (!pause->late_threads)
        return false;
    g_autofree char *list = g_strconcat(", ", pause->late_threads, ", ", NULL);
    g_autofree char *item = g_strconcat(", ", thread, ", ", NULL);
    return strstr(list, item) != NULL;
}

static int suspicion(const struct sighting *sighting)
{
    return sighting->is_late ? 2 : sighting->state == STATE_RUNNING;
}

static int compare_sightings(gconstpointer left, gconstpointer right)
{
    const struct sighting *one = left;
    const struct sighting *other = right;
    if (suspicion(one) != suspicion(other))
        return suspicion(other) - suspicion(one);
    if (one->age != other->age)
        return one->age < other->age ? -1 : 1;
    return strcmp(one->thread, other->thread);
}

static char *frame_text(struct constants *constants, const struct frame *frame)
{
    GString *text = g_string_new(NULL);
    describe_frame(constants, frame, text);
    return g_string_free(text, false);
}

static void name_frames(struct constants *constants, struct sighting *sighting)
{
    struct record frames;
    constants_trim(constants);
    if (!stack_frames(constants, sighting->stack, &frames))
        return;
    for (struct frame frame;
         !sighting->application_frame && stack_next_frame(constants, &frames, &frame);) {
        if (!sighting->frame)
            sighting->frame = frame_text(constants, &frame);
        if (method_is_application(constants, frame.method))
            sighting->application_frame = frame_text(constants, &frame);
    }
}

static void sighting_clear(struct sighting *sighting)
{
    g_free(sighting->frame);
    g_free(sighting->application_frame);
}

static void finish(GArray *sightings, const struct scan *scan, const struct pause *pause)
{
    for (unsigned i = 0; i < sightings->len; i++) {
        struct sighting *sighting = &g_array_index(sightings, struct sighting, i);
        sighting->thread = snapshot_feedlet(scan->snapshot, sighting->feedlet)->name;
        sighting->is_late = is_late(pause, sighting->thread);
        sighting->age = MAX(pause->ts - saturating_add(sighting->ts, MAX(sighting->dur, 0)), 0);
    }
    g_array_sort(sightings, compare_sightings);
    g_array_set_size(sightings, MIN(sightings->len, MOST_SIGHTINGS));
    for (unsigned i = 0; i < sightings->len; i++)
        name_frames(scan->constants, &g_array_index(sightings, struct sighting, i));
}

GArray *pause_sightings(const struct snapshot *snapshot, const struct pause *pause,
                        struct progress *progress)
{
    g_autoptr(Scan) scan = scan_new(snapshot, &SELECT_ALL);
    g_autofree struct spans *spans = g_new(struct spans, 1);
    g_autofree uint32_t *places = g_new0(uint32_t, snapshot->feedlet_count + 1);
    struct search search = {.pause = pause,
                            .from = saturating_add(pause->ts, -SIGHTING_REACH),
                            .to = saturating_add(pause->ts, MAX(pause->figures[FIGURE_TTSP], 0)),
                            .scan = scan,
                            .spans = spans,
                            .place_of_feedlet = places,
                            .sightings = g_array_new(false, true, sizeof(struct sighting))};
    g_array_set_clear_func(search.sightings, (GDestroyNotify)sighting_clear);
    for (unsigned i = snapshot->block_count; i-- > 0 && !progress_is_cancelled(progress);)
        search_block(&search, &snapshot->blocks[i]);
    finish(search.sightings, scan, pause);
    return search.sightings;
}
