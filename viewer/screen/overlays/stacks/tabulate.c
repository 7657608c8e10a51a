#include "viewer/screen/overlays/stacks/tabulate.h"

#include "viewer/screen/overlays/stacks/report.h"

GArray *saved_dump(GKeyFile *state, const struct snapshot *snapshot, unsigned *place)
{
    uint64_t number = g_key_file_get_uint64(state, VIEW_STATE, STATE_DUMP, NULL);
    g_autoptr(GArray) dumps = dumps_list(snapshot, INT64_MIN, INT64_MAX);
    if (number == 0 || number > dumps->len)
        return NULL;
    *place = (unsigned)number - 1;
    return g_steal_pointer(&dumps);
}

static struct stack_set *gather(const struct tabulation *table)
{
    unsigned place = 0;
    g_autoptr(GArray) dumps = saved_dump(table->state, table->snapshot, &place);
    if (dumps)
        return stacks_of_dump(table->snapshot, table->selection,
                              &g_array_index(dumps, struct dump_place, place));
    int64_t first = MAX(table->selection->from, table->snapshot->start_ts);
    int64_t cursor = g_key_file_get_int64(table->state, VIEW_STATE, STATE_CURSOR, NULL);
    return stacks_at(table->snapshot, table->selection, CLAMP(cursor, first, TS_GREATEST),
                     table->progress);
}

static void add_group(struct result *result, const struct stack_group *group, unsigned number)
{
    g_autoptr(GString) stack = g_string_new(NULL);
    for (unsigned i = 0; i < group->lines->len; i++)
        g_string_append_printf(stack, "%s%s", i > 0 ? "\n" : "",
                               g_array_index(group->lines, struct stack_line, i).text);
    for (unsigned i = 0; i < group->sightings->len; i++) {
        const struct thread_sighting *seen =
            &g_array_index(group->sightings, struct thread_sighting, i);
        struct sql_cell cells[] = {
            integer_cell(number),   text_cell(seen->name),   text_cell(group_state_name(group)),
            integer_cell(seen->ts), integer_cell(seen->age), text_cell(seen->source),
            text_cell(stack->str)};
        if (!result_add_row(result, cells))
            return;
    }
}

bool stacks_tabulate(const struct tabulation *table, G_GNUC_UNUSED GError **error)
{
    g_autofree char *search = tabulation_text(table, STATE_SEARCH, "");
    g_autoptr(StackSet) set = gather(table);
    tabulate_column(table, "group", UNIT_NONE);
    tabulate_column(table, "thread_name", UNIT_NONE);
    tabulate_column(table, "state", UNIT_NONE);
    tabulate_column(table, "ts", UNIT_EPOCH_NANOSECONDS);
    tabulate_column(table, "age", UNIT_NANOSECONDS);
    tabulate_column(table, "source", UNIT_NONE);
    tabulate_column(table, "stack", UNIT_NONE);
    for (unsigned i = 0; set && i < set->groups->len; i++)
        if (group_has_text(set->groups->pdata[i], search))
            add_group(table->result, set->groups->pdata[i], i + 1);
    result_finish(table->result);
    return true;
}
