#include "viewer/screen/views/safepoints/tabulate.h"

#include "index/pauses/sightings.h"
#include "viewer/screen/views/safepoints/panes.h"

/* The pause that the state names, or else the longest. */
static bool tabulate_sightings(const struct tabulation *table, const struct pause_query *query)
{
    int64_t wanted = g_key_file_get_int64(table->state, VIEW_STATE, "event", NULL);
    g_autoptr(PauseReader) reader = pause_reader_new(query);
    struct pause chosen = {0};
    for (const struct pause *pause;
         (!wanted || chosen.event_id != wanted) && (pause = pause_reader_next(reader));)
        if (!chosen.event_id || pause->event_id == wanted ||
            pause_total(pause) > pause_total(&chosen))
            chosen = *pause;
    tabulate_column(table, "thread_name", UNIT_NONE);
    tabulate_column(table, "is_late", UNIT_NONE);
    tabulate_column(table, "state", UNIT_NONE);
    tabulate_column(table, "age", UNIT_NANOSECONDS);
    tabulate_column(table, "frame", UNIT_NONE);
    g_autoptr(GArray) sightings =
        chosen.event_id ? pause_sightings(table->snapshot, &chosen, table->progress) : NULL;
    for (unsigned i = 0; sightings && i < sightings->len; i++) {
        const struct sighting *seen = &g_array_index(sightings, struct sighting, i);
        result_add_row(
            table->result,
            (struct sql_cell[]){
                text_cell(seen->thread), integer_cell(seen->is_late),
                text_cell(state_name(seen->state)), integer_cell(seen->age),
                text_cell(seen->application_frame ? seen->application_frame : seen->frame)});
    }
    result_finish(table->result);
    return true;
}

static char *query_for(enum pane pane, const struct pause_query *query)
{
    static const char *const tables[PANE_COUNT] = {[PANE_OPERATIONS] = "pause_totals",
                                                   [PANE_HISTOGRAM] = "pause_histogram",
                                                   [PANE_BURSTS] = "pause_bursts",
                                                   [PANE_UTILIZATION] = "mutator_utilization"};
    bool is_gc = query->kind == PAUSE_GC;
    const char *pauses = is_gc ? "gc_pauses" : "safepoints";
    GString *text = g_string_new(NULL);
    g_string_printf(text, "SELECT * FROM %s WHERE %u IN (0, jvm_id)",
                    pane == PANE_PAUSE ? pauses : tables[pane], query->jvm_id);
    if (pane != PANE_PAUSE)
        g_string_append_printf(text, " AND kind = '%s'", is_gc ? "gc" : "safepoint");
    if (pane == PANE_OPERATIONS)
        g_string_append(text, " AND NOT is_overall");
    return g_string_free(text, false);
}

/* Safepoints, unless GC pauses were asked for or are all that there is. */
static enum pause_kind kind_of(const struct tabulation *table, uint32_t only_jvm)
{
    for (uint32_t jvm_id = 1; !tabulation_flag(table, "gc") && jvm_id <= table->snapshot->jvms->len;
         jvm_id++)
        if ((!only_jvm || jvm_id == only_jvm) &&
            pauses_exist(table->snapshot, jvm_id, PAUSE_SAFEPOINT))
            return PAUSE_SAFEPOINT;
    return PAUSE_GC;
}

bool safepoints_tabulate(const struct tabulation *table, GError **error)
{
    uint64_t saved_jvm = g_key_file_get_uint64(table->state, VIEW_STATE, "jvm", NULL);
    uint32_t jvm_id = saved_jvm <= table->snapshot->jvms->len ? (uint32_t)saved_jvm : 0;
    struct pause_query query = {table->snapshot, *table->selection, kind_of(table, jvm_id), jvm_id,
                                table->progress};
    struct span own = saved_own_range(table->state);
    if (own.from < own.to) {
        query.selection.from = own.from;
        query.selection.to = own.to;
    }
    if (saved_pane(table->state) == PANE_THREADS)
        return tabulate_sightings(table, &query);
    struct tabulation narrowed = *table;
    narrowed.selection = &query.selection;
    g_autofree char *text = query_for(saved_pane(table->state), &query);
    return tabulate_sql(&narrowed, text, error);
}
