#include "viewer/screen/views/lanes/lane_list.h"

#include "viewer/output/safe_text.h"

#include <inttypes.h>

enum {
    MARKER_WIDTH = 3, /* the cursor, the fold and a space */
    MEASURED_LABELS = 200
};

static const char *const order_names[LANE_ORDER_COUNT] = {
    [LANES_BY_INTEREST] = "interest", [LANES_BY_NAME] = "name",       [LANES_BY_EVENTS] = "events",
    [LANES_BY_SAMPLES] = "samples",   [LANES_BY_BLOCKED] = "blocked", [LANES_BY_IO] = "I/O",
    [LANES_BY_WAITING] = "parked",    [LANES_BY_LONGEST] = "longest"};

struct lanes_job {
    struct job job;
    struct lane_list *list;
    struct lanes_question question;
    bool follows_range;
    struct lanes *lanes;
    int label_width;
};

struct strip {
    uint64_t key;
    GArray *feedlets;
};

struct strips_job {
    struct job job;
    unsigned columns;
    GArray *strips;
    struct timeline *timeline;
};

static void find_lanes(struct job *job)
{
    struct lanes_job *lanes = (struct lanes_job *)job;
    if (!lanes->follows_range) {
        job->selection.from = INT64_MIN;
        job->selection.to = INT64_MAX;
    }
    lanes->lanes = lanes_compute(job->snapshot, &job->selection, &lanes->question, &job->progress);
    for (unsigned i = 0; lanes->lanes && i < MIN(lanes->lanes->rows->len, MEASURED_LABELS); i++) {
        const struct lane *lane = &g_array_index(lanes->lanes->rows, struct lane, i);
        g_autofree char *label = lane_label(job->snapshot, lane);
        g_autofree char *safe = safe_text(label);
        lanes->label_width = MAX(lanes->label_width, text_width(safe) + lane->is_in_pool);
    }
}

static void put_cursor_back(struct job *job, G_GNUC_UNUSED struct app *app)
{
    struct lane_list *list = ((struct lanes_job *)job)->list;
    for (int64_t row = 0; list->wants_key && row < lane_list_count(list); row++)
        if (lane_key(lane_list_at(list, row)) == list->wanted_key)
            list->list.row = row;
    list_fit(&list->list, lane_list_count(list), list->height);
}

static void lanes_job_clear(struct job *job)
{
    struct lanes_job *lanes = (struct lanes_job *)job;
    g_hash_table_unref(lanes->question.folds);
    g_clear_pointer(&lanes->lanes, lanes_free);
}

static void paint_strips(struct job *job)
{
    struct strips_job *strips = (struct strips_job *)job;
    size_t id_count = (size_t)job->snapshot->feedlet_count + 1;
    g_autofree uint16_t *lane_of_feedlet = g_new(uint16_t, id_count);
    memset(lane_of_feedlet, 0xff, id_count * sizeof *lane_of_feedlet);
    for (unsigned lane = 0; lane < strips->strips->len; lane++) {
        const GArray *feedlets = g_array_index(strips->strips, struct strip, lane).feedlets;
        for (unsigned i = 0; i < feedlets->len; i++)
            if (g_array_index(feedlets, uint32_t, i) < id_count)
                lane_of_feedlet[g_array_index(feedlets, uint32_t, i)] = (uint16_t)lane;
    }
    struct span span = focus_span(&job->focus, job->snapshot);
    struct timeline_question question = {
        {span.from, span.to, strips->columns}, strips->strips->len, lane_of_feedlet};
    strips->timeline = timeline_compute(job->snapshot, &job->selection, &question, &job->progress);
}

static void strip_clear(struct strip *strip)
{
    g_array_unref(strip->feedlets);
}

static void strips_job_clear(struct job *job)
{
    struct strips_job *strips = (struct strips_job *)job;
    g_array_unref(strips->strips);
    g_clear_pointer(&strips->timeline, timeline_free);
}

static GHashTable *copy_folds(GHashTable *folds)
{
    GHashTable *copy = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter entries;
    gpointer name;
    gpointer is_unfolded;
    if (!folds)
        return copy;
    for (g_hash_table_iter_init(&entries, folds);
         g_hash_table_iter_next(&entries, &name, &is_unfolded);)
        g_hash_table_insert(copy, g_strdup(name), is_unfolded);
    return copy;
}

static void request_lanes(struct lane_list *list, struct app *app, bool follows_range)
{
    static const struct job_ops ops = {find_lanes, put_cursor_back, lanes_job_clear};
    if (!(follows_range ? slot_is_stale : slot_is_stale_at_any_range)(
            &list->lanes, app, "%d %d %u %" PRIu32, list->height, list->order, list->fold_changes,
            list->revealed))
        return;
    struct lanes_job *job = g_new0(struct lanes_job, 1);
    job->list = list;
    job->follows_range = follows_range;
    job->question =
        (struct lanes_question){list->order, copy_folds(list->folds), list->height, list->revealed};
    slot_ask(&list->lanes, app, &job->job, &ops);
}

/*
 * Painting costs about the same for any number of lanes, so it takes in a screen on each side. An
 * unfolded pool is only a heading: its threads have the strips.
 */
static void request_strips(struct lane_list *list, struct app *app, unsigned columns)
{
    static const struct job_ops ops = {.run = paint_strips, .clear = strips_job_clear};
    if (ABS(list->list.top - list->painted_top) > list->height)
        list->painted_top = list->list.top;
    if (list->lanes.pending || !slot_is_stale(&list->strips, app, "%s %" PRId64 " %u",
                                              list->lanes.question, list->painted_top, columns))
        return;
    struct strips_job *job = g_new0(struct strips_job, 1);
    job->columns = columns;
    job->strips = g_array_new(false, false, sizeof(struct strip));
    g_array_set_clear_func(job->strips, (GDestroyNotify)strip_clear);
    for (int row = -list->height; row < 2 * list->height; row++) {
        const struct lane *lane = lane_list_at(list, list->painted_top + row);
        if (!lane || lane->is_unfolded)
            continue;
        struct strip strip = {lane_key(lane), lane_feedlets(lane)};
        g_array_append_val(job->strips, strip);
    }
    slot_ask(&list->strips, app, &job->job, &ops);
}

void lane_list_request(struct lane_list *list, struct app *app, int height, unsigned columns,
                       bool follows_range)
{
    list->height = height;
    list_fit(&list->list, lane_list_count(list), height);
    request_lanes(list, app, follows_range);
    request_strips(list, app, columns);
}

int64_t lane_list_count(const struct lane_list *list)
{
    const struct lanes_job *job = (const struct lanes_job *)list->lanes.answer;
    return job ? (int64_t)job->lanes->rows->len : -1;
}

const struct lane *lane_list_at(const struct lane_list *list, int64_t row)
{
    const struct lanes_job *job = (const struct lanes_job *)list->lanes.answer;
    return row >= 0 && row < lane_list_count(list)
               ? &g_array_index(job->lanes->rows, struct lane, row)
               : NULL;
}

const struct lane *lane_list_current(const struct lane_list *list)
{
    return lane_list_at(list, list->list.row);
}

int lane_list_label_width(const struct lane_list *list)
{
    const struct lanes_job *job = (const struct lanes_job *)list->lanes.answer;
    return MARKER_WIDTH + (job ? job->label_width : 0) + 1;
}

char *lane_list_label(const struct lane_list *list, const struct lane *lane)
{
    return lane_label(list->lanes.answer->snapshot, lane);
}

static void hold_cursor(struct lane_list *list)
{
    const struct lane *lane = lane_list_current(list);
    list->wants_key = lane != NULL;
    list->wanted_key = lane ? lane_key(lane) : 0;
}

static bool toggle_fold(struct lane_list *list)
{
    while (lane_list_current(list) && lane_list_current(list)->is_in_pool)
        list->list.row--;
    const struct lane *pool = lane_list_current(list);
    if (!pool || !pool->members)
        return false;
    if (!list->folds)
        list->folds = copy_folds(NULL);
    g_hash_table_insert(list->folds, g_strdup(pool->name), GINT_TO_POINTER(!pool->is_unfolded));
    list->fold_changes++;
    list->revealed = 0;
    return true;
}

void lane_list_choose(const struct lane_list *list, const struct lane *lane, struct focus *focus)
{
    g_autoptr(GArray) feedlets = lane_feedlets(lane);
    g_autofree char *label = lane_list_label(list, lane);
    focus_set_feedlets(focus, feedlets, label);
}

static bool choose_thread(struct lane_list *list, struct app *app)
{
    const struct lane *lane = lane_list_current(list);
    const GArray *chosen = app->focus.feedlets;
    if (!lane || (chosen && chosen->len <= (lane->members ? lane->members->len : 1)))
        return false;
    app_remember(app);
    lane_list_choose(list, lane, &app->focus);
    return true;
}

bool lane_list_act(struct lane_list *list, struct app *app, enum action action)
{
    if (action == ACTION_SORT_LEFT || action == ACTION_SORT_RIGHT) {
        unsigned step = action == ACTION_SORT_RIGHT ? 1 : LANE_ORDER_COUNT - 1;
        list->order = (list->order + step) % LANE_ORDER_COUNT;
        list->list = (struct list){0};
        list->wants_key = false;
        app_say(app, ROLE_TEXT, "Threads by %s.", order_names[list->order]);
        return true;
    }
    bool is_taken = (action == ACTION_FOLD && toggle_fold(list)) ||
                    (action == ACTION_CHOOSE_THREAD && choose_thread(list, app)) ||
                    list_act(&list->list, action, lane_list_count(list), list->height);
    if (is_taken)
        hold_cursor(list);
    return is_taken;
}

/* NULL while the lane's strip is not known. */
static const struct timeline_cell *cells_of(const struct lane_list *list, const struct lane *lane)
{
    const struct strips_job *job = (const struct strips_job *)list->strips.answer;
    for (unsigned i = 0; job && i < job->strips->len; i++)
        if (g_array_index(job->strips, struct strip, i).key == lane_key(lane))
            return job->timeline->cells + (size_t)i * job->columns;
    return NULL;
}

static enum state state_among(const struct lane_list *list, const struct lane *lane,
                              const struct timeline_cell *cells, unsigned column)
{
    if (!cells || column >= ((const struct strips_job *)list->strips.answer)->columns)
        return STATE_NONE;
    return timeline_cell_state(&cells[column], lane->members ? lane->members->len : 1);
}

enum state lane_list_state(const struct lane_list *list, const struct lane *lane, unsigned column)
{
    return state_among(list, lane, cells_of(list, lane), column);
}

/* Its name gives way, and its size in brackets stays whole. */
static void draw_pool_label(struct canvas line, const char *label)
{
    const char *size = g_strrstr(label, " (");
    g_autofree char *name = g_strndup(label, (size_t)(size - label));
    g_autofree char *safe = safe_text(name);
    int width = CLAMP(line.width - text_width(size), 0, text_width(safe));
    canvas_cell(line, 0, 0, width, ROLE_STRONG, name, FIT_KEEP_BOTH);
    canvas_text(line, 0, width, ROLE_STRONG, size);
}

void lane_list_draw_labels(const struct lane_list *list, struct canvas canvas, bool has_cursor)
{
    for (int row = 0; row < canvas.height; row++) {
        const struct lane *lane = lane_list_at(list, list->list.top + row);
        if (!lane)
            return;
        g_autofree char *label = lane_list_label(list, lane);
        int indent = MARKER_WIDTH + lane->is_in_pool;
        if (lane->members)
            canvas_text(canvas, row, 1, ROLE_ACCENT, lane->is_unfolded ? "▾" : "▸");
        if (lane->members)
            draw_pool_label(canvas_part(canvas, row, indent, canvas.width - 1), label);
        else
            canvas_cell(canvas, row, indent, canvas.width - indent - 1, ROLE_TEXT, label,
                        FIT_KEEP_BOTH);
        if (has_cursor && list->list.top + row == list->list.row) {
            canvas_text(canvas, row, 0, ROLE_TEXT, ">");
            canvas_restyle(canvas, row, 0, canvas.width - 1, ROLE_CURSOR);
        }
    }
}

void lane_list_draw_strips(const struct lane_list *list, struct canvas canvas)
{
    for (int row = 0; row < canvas.height; row++) {
        const struct lane *lane = lane_list_at(list, list->list.top + row);
        const struct timeline_cell *cells = lane ? cells_of(list, lane) : NULL;
        for (int column = 0; cells && column < canvas.width; column++) {
            enum state state = state_among(list, lane, cells, (unsigned)column);
            canvas_repeat(canvas, row, column, 1, state_role(state), state_glyph(state));
        }
    }
}

const char *lane_order_choice(unsigned place)
{
    return place < LANE_ORDER_COUNT ? order_names[place] : NULL;
}

void lane_list_save(const struct lane_list *list, GKeyFile *state)
{
    const struct lane *lane = lane_list_current(list);
    g_key_file_set_string(state, VIEW_STATE, "order", order_names[list->order]);
    if (lane)
        g_key_file_set_uint64(state, VIEW_STATE, lane->members ? "pool" : "feedlet", lane->feedlet);
}

void lane_list_restore(struct lane_list *list, GKeyFile *state)
{
    g_autofree char *order = g_key_file_get_string(state, VIEW_STATE, "order", NULL);
    for (enum lane_order known = 0; order && known < LANE_ORDER_COUNT; known++)
        if (strcmp(order, order_names[known]) == 0)
            list->order = known;
    uint32_t pool = (uint32_t)g_key_file_get_uint64(state, VIEW_STATE, "pool", NULL);
    if (pool || g_key_file_has_key(state, VIEW_STATE, "feedlet", NULL))
        lane_list_reveal(list, (uint32_t)g_key_file_get_uint64(state, VIEW_STATE, "feedlet", NULL));
    if (pool)
        list->wanted_key = (uint64_t)pool * 2 + 1;
}

void lane_list_reveal(struct lane_list *list, uint32_t feedlet)
{
    list->revealed = feedlet;
    list->wants_key = true;
    list->wanted_key = (uint64_t)feedlet * 2;
    list->fold_changes++;
}

void lane_list_clear(struct lane_list *list)
{
    slot_clear(&list->lanes);
    slot_clear(&list->strips);
    g_clear_pointer(&list->folds, g_hash_table_unref);
}

const char *no_lanes_reason(const struct app *app)
{
    if (app->indexer)
        return "Reading the trace…";
    if (app->snapshot->event_count == 0)
        return "The trace has no events. Record with -XX:StartFlightRecording=settings=profile.";
    return with_keys("No events are in the selection. {clear} drops the range, the filter and the "
                     "chosen threads.");
}
