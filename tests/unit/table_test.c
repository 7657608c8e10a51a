/* Random questions to tables, checked against reading every event and sorting them all. */
#include "index/filter/filter.h"
#include "index/model/describe.h"
#include "index/table/groups.h"
#include "index/table/pages.h"
#include "tests/support/invention.h"
#include "tests/support/traces.h"

#include <float.h>
#include <math.h>

/* A cell as the model sees it. A long double holds every 64-bit number exactly. */
struct cell {
    bool is_null, is_forever;
    long double number;
    GBytes *text;
};

struct event {
    struct table_row row;
    struct cell key, measure;
};

struct question {
    const struct snapshot *snapshot;
    struct selection selection;
    struct table_order order;
    const char *measure;
    GRand *random;
    unsigned depth; /* of the members that may be asked about */
};

static long double number_in(struct value value, enum domain domain)
{
    if (domain == DOMAIN_REAL)
        return value_real(value);
    return domain == DOMAIN_UNSIGNED ? (long double)value.bits : (long double)value_integer(value);
}

static struct cell read_cell(const struct scan *scan, const struct table_column *column,
                             const struct table_row *row)
{
    struct value value = table_row_value(scan->snapshot, scan->constants, row, column->name);
    if (!column->is_type && value_is_null(value) && !value_is_forever(value))
        return (struct cell){.is_null = true};
    if (column->domain != DOMAIN_TEXT)
        return (struct cell){.number = number_in(value, column->domain),
                             .is_forever = value_is_forever(value)};
    GString *text = g_string_new(column->is_type ? row->ref->type->name : "");
    describe_value(scan->constants, value, text);
    return (struct cell){.text = g_string_free_to_bytes(text)};
}

static int compare_cells(const struct cell *one, const struct cell *other, bool is_descending)
{
    if (one->is_null || other->is_null)
        return one->is_null - other->is_null;
    int order = one->text ? g_bytes_compare(one->text, other->text)
                          : (one->number > other->number) - (one->number < other->number);
    return is_descending ? -order : order;
}

static int compare_events(gconstpointer left, gconstpointer right, gpointer is_descending)
{
    const struct event *one = left;
    const struct event *other = right;
    int order = compare_cells(&one->key, &other->key, *(bool *)is_descending);
    return order ? order : one->row.event_id < other->row.event_id ? -1 : 1;
}

static void event_clear(struct event *event)
{
    g_bytes_unref(event->key.text);
    g_bytes_unref(event->measure.text);
}

static GArray *sort_naively(struct question *question)
{
    const struct snapshot *snapshot = question->snapshot;
    const struct event_type *type = question->order.type;
    struct table_column key = table_column_named(snapshot, type, question->order.column);
    struct table_column measure = table_column_named(snapshot, type, question->measure);
    GArray *events = g_array_new(false, false, sizeof(struct event));
    g_array_set_clear_func(events, (GDestroyNotify)event_clear);
    g_autoptr(Scan) scan = scan_new(snapshot, &question->selection);
    for (unsigned i = 0; i < snapshot->block_count; i++) {
        const struct block_ref *ref = &snapshot->blocks[i];
        if ((type && ref->type != type) || !scan_block(scan, ref))
            continue;
        g_auto(ColumnView) ordinals = column_open(ref, ref->block, COLUMN_ORDINAL);
        for (uint32_t place = 0; place < scan->rows.count; place++) {
            struct event event = {.row = {.ref = ref, .row = rows_at(&scan->rows, place)}};
            event.row.event_id = block_event_id(ref, column_get(&ordinals, event.row.row));
            event.key = read_cell(scan, &key, &event.row);
            event.measure = read_cell(scan, &measure, &event.row);
            g_array_append_val(events, event);
        }
    }
    g_array_sort_with_data(events, compare_events, &question->order.is_descending);
    return events;
}

static void assert_page(GArray *page, const GArray *events, int first, int end)
{
    first = MAX(first, 0);
    g_assert_cmpint(page->len, ==, MIN(end, (int)events->len) - first);
    for (int i = 0; i < (int)page->len; i++)
        g_assert_cmpint(g_array_index(page, struct table_row, i).event_id, ==,
                        g_array_index(events, struct event, first + i).row.event_id);
    g_array_unref(page);
}

static void check_pages(struct question *question, const struct table *table, const GArray *events)
{
    const struct table_order *order = &question->order;
    int count = (int)events->len;
    unsigned limit = (unsigned)g_rand_int_range(question->random, 1, 60);
    int size = (int)limit;
    assert_page(table_page(table, order, NULL, DIRECTION_FORWARD, limit, NULL), events, 0, size);
    assert_page(table_page(table, order, NULL, DIRECTION_BACKWARD, limit, NULL), events,
                count - size, count);
    for (int round = 0; count > 0 && round < 3; round++) {
        int at = g_rand_int_range(question->random, 0, count);
        const struct table_row *row = &g_array_index(events, struct event, at).row;
        assert_page(table_page(table, order, row, DIRECTION_FORWARD, limit, NULL), events, at + 1,
                    at + 1 + size);
        assert_page(table_page(table, order, row, DIRECTION_BACKWARD, limit, NULL), events,
                    at - size, at);
        uint64_t position;
        g_assert_true(table_position(table, order, row, &position, NULL));
        g_assert_cmpuint(position, ==, (uint64_t)at);
        struct table_row near;
        g_assert_true(
            table_row_near(table, order->type, table_row_ts(row), row->event_id, &near, NULL));
        g_assert_cmpint(near.event_id, ==, row->event_id);
    }
}

static int compare_numbers(gconstpointer one, gconstpointer other)
{
    long double left = *(const long double *)one;
    long double right = *(const long double *)other;
    return (left > right) - (left < right);
}

static void assert_figure(struct value figure, long double expected, long double tolerance)
{
    long double found = number_in(figure, domain_of(figure.field));
    if (found != expected && !(isnan(found) && isnan(expected)))
        g_assert_cmpfloat(fabsl(found - expected), <=, tolerance);
}

static void check_group(const struct group *group, const struct event *events, unsigned count)
{
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(long double));
    long double total = 0;
    long double magnitude = 0;
    for (unsigned i = 0; i < count; i++) {
        if (!events[i].measure.is_null && !events[i].measure.is_forever &&
            !events[i].measure.text) {
            g_array_append_val(numbers, events[i].measure.number);
            total += events[i].measure.number;
            magnitude += fabsl(events[i].measure.number);
        }
    }
    g_assert_cmpuint(group->figures[FIGURE_COUNT].bits, ==, count);
    g_assert_cmpint(group->figures[FIGURE_MAX].field != NULL, ==, numbers->len > 0);
    if (numbers->len == 0)
        return;
    g_array_sort(numbers, compare_numbers);
    const long double *last = &g_array_index(numbers, long double, numbers->len - 1);
    long double error = field_is_real(group->figures[FIGURE_MAX].field)
                            ? magnitude * 1e-6L + count * (long double)FLT_TRUE_MIN
                            : 0;
    assert_figure(group->figures[FIGURE_P50], *(last - numbers->len / 2), error);
    assert_figure(group->figures[FIGURE_P99], *(last - numbers->len / 100), error);
    assert_figure(group->figures[FIGURE_MAX], *last, error);
    if (group->figures[FIGURE_TOTAL].field && magnitude < INT64_MAX)
        assert_figure(group->figures[FIGURE_TOTAL], total, error);
}

static uint64_t count_rows(const struct table *table, const struct event_type *type)
{
    g_autofree uint64_t *counts = table_count_by_type(table, type, NULL);
    uint64_t total = 0;
    for (unsigned i = 0; i < table->snapshot->types->len; i++)
        total += counts[i];
    return total;
}

/* The term that opens a group selects its events, and the opposite one all the others. */
static void check_term(const struct question *question, const struct group *group, uint64_t total)
{
    g_autoptr(Constants) constants = constants_new(question->snapshot);
    struct table_column column =
        table_column_named(question->snapshot, question->order.type, question->order.column);
    uint64_t count = group->figures[FIGURE_COUNT].bits;
    for (int is_excluded = 0; is_excluded <= 1; is_excluded++) {
        g_autofree char *term = table_column_spell(&column, constants, group->figures[FIGURE_KEY],
                                                   group->key.text.bytes, is_excluded);
        g_test_message("%s: %s", question->order.column, term);
        g_autoptr(Filter) filter = filter_compile(term, question->snapshot, NULL);
        g_assert_nonnull(filter);
        struct selection selection = question->selection;
        selection.filter = filter;
        g_autoptr(Table) table = table_new(question->snapshot, &selection);
        g_assert_cmpuint(count_rows(table, question->order.type), ==,
                         is_excluded ? total - count : count);
    }
}

static struct cell cell_of_figure(const struct group *group, enum figure figure)
{
    struct value value = group->figures[figure];
    if (value_is_null(value) && !value_is_forever(value))
        return (struct cell){.is_null = true};
    return (struct cell){.number = number_in(value, domain_of(value.field))};
}

static void assert_sorted(const struct groups *groups, enum figure figure, bool is_descending)
{
    for (unsigned i = 1; i < groups->list->len; i++) {
        const struct group *pair[] = {groups_at(groups, i - 1), groups_at(groups, i)};
        struct cell cells[] = {cell_of_figure(pair[0], figure), cell_of_figure(pair[1], figure)};
        int order = compare_cells(&cells[0], &cells[1], is_descending);
        g_assert_false(pair[0]->is_rest);
        if (!pair[1]->is_rest)
            g_assert_cmpint(order ? order : key_compare(&pair[0]->key, &pair[1]->key), <, 0);
    }
}

/* Whether a run of events with one key is that group's, or else is among the rest. */
static bool is_group_of(const struct groups *groups, unsigned number, const struct event *event)
{
    if (!groups_at(groups, groups->list->len - 1)->is_rest)
        return true;
    const struct group *group = groups_at(groups, number);
    return !group->is_rest && cell_of_figure(group, FIGURE_KEY).number == event->key.number;
}

static void check_groups(struct question *question, const struct table *table, const GArray *events)
{
    const struct table_order *order = &question->order;
    g_autoptr(Groups) groups =
        table_group(table, order->type, order->column, question->measure, NULL);
    assert_sorted(groups, FIGURE_COUNT, true);
    for (enum figure figure = FIGURE_COUNT; figure < FIGURES; figure++) {
        bool is_descending = order->is_descending == figure % 2;
        groups_sort(groups, figure, is_descending);
        assert_sorted(groups, figure, is_descending);
    }
    groups_sort(groups, FIGURE_KEY, order->is_descending);
    const struct event *all = (const struct event *)events->data;
    g_autoptr(GArray) rest = g_array_new(false, false, sizeof(struct event));
    unsigned number = 0;
    for (unsigned first = 0, end = 0; first < events->len; first = end) {
        while (end < events->len && compare_cells(&all[first].key, &all[end].key, false) == 0)
            end++;
        g_assert_cmpuint(number, <, groups->list->len);
        if (is_group_of(groups, number, &all[first]))
            check_group(groups_at(groups, number++), all + first, end - first);
        else
            g_array_append_vals(rest, all + first, end - first);
    }
    g_assert_cmpuint(number + (rest->len > 0), ==, groups->list->len);
    g_assert_cmpint(number == MOST_GROUPS, ==, rest->len > 0);
    if (rest->len > 0)
        check_group(groups_at(groups, number), (const struct event *)rest->data, rest->len);
    if (number > 0)
        check_term(question, groups_at(groups, g_rand_int(question->random) % number), events->len);
}

static const struct event_type *random_type(const struct question *question)
{
    const struct snapshot *snapshot = question->snapshot;
    return snapshot->blocks[g_rand_int(question->random) % snapshot->block_count].type;
}

static char *random_column(const struct question *question, const struct event_type *type)
{
    static const char *const common[] = {"ts", "dur", "dur", "type", "thread", "stack"};
    if (g_rand_int_range(question->random, 0, 4) == 0)
        return g_strdup(common[g_rand_int(question->random) % G_N_ELEMENTS(common)]);
    g_autoptr(GArray) names = attribute_names(
        question->snapshot, type, g_rand_int(question->random) % 3 / 2 * question->depth);
    unsigned chosen = g_rand_int(question->random) % names->len;
    return table_column_name(&g_array_index(names, struct attribute_name, chosen));
}

static void ask_at_random(const struct snapshot *snapshot, GRand *random, unsigned depth)
{
    struct question question = {
        .depth = depth, .snapshot = snapshot, .selection = SELECT_ALL, .random = random};
    const struct event_type *type = random_type(&question);
    g_autofree char *column = random_column(&question, type);
    g_autofree char *measure = random_column(&question, type);
    question.order =
        (struct table_order){g_rand_int(random) % 8 ? type : NULL, column, g_rand_boolean(random)};
    question.measure = measure;
    if (g_rand_int(random) % 4 == 0)
        question.selection.from =
            block_last_ts(snapshot->blocks[g_rand_int(random) % snapshot->block_count].block);
    g_autoptr(GArray) feedlets = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = 1; id <= snapshot->feedlet_count; id += 1 + g_rand_int(random) % 2)
        g_array_append_val(feedlets, id);
    question.selection.feedlets = g_rand_int(random) % 4 ? NULL : feedlets;

    g_autoptr(GArray) events = sort_naively(&question);
    g_autoptr(Table) table = table_new(snapshot, &question.selection);
    check_pages(&question, table, events);
    check_groups(&question, table, events);
    g_assert_cmpuint(count_rows(table, question.order.type), ==, events->len);
}

static void ask_of(const char *const *operands, unsigned questions, unsigned depth)
{
    g_autoptr(TestTrace) trace = test_trace_try(operands, NULL, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(questions);
    for (unsigned i = 0; i < questions; i++)
        ask_at_random(trace->snapshot, random, depth);
}

static void every_kind_of_field(void)
{
    ask_of((const char *[]){test_source_path("tests/fixtures/types.jfr"), NULL}, 500, 1);
}

static void several_traces(void)
{
    ask_of((const char *[]){test_source_path("sample/orders.jfr"),
                            test_source_path("tests/fixtures/chunks.jfr"),
                            test_source_path("tests/fixtures/types.jfr"), NULL},
           300, 2);
}

static void chunks_that_disagree_about_fields(void)
{
    g_autoptr(Invention) invention = invention_new(1);
    for (int chunk = 0; chunk < 6; chunk++)
        invent_chunk(invention, invent_plan(invention, PLAIN_CHUNK.start_ts),
                     (struct event_plan){.type_count = 3, .event_count = 150, .most_fields = 6});
    const char *path = test_write_file("invented.jfr", invention->file->data, invention->file->len);
    ask_of((const char *[]){path, NULL}, 400, 0);
}

/* Enough events for several workers, and more serial numbers than there may be groups. */
static struct test_trace *open_large_trace(unsigned count)
{
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 1);
    unsigned type = recorder_declare(recorder, "test.Large", ROLE_EVENT);
    recorder_add_field(recorder, type, "startTime", TYPE_LONG, TRAIT_MOMENT);
    recorder_add_field(recorder, type, "duration", TYPE_LONG, TRAIT_SPAN);
    recorder_add_field(recorder, type, "shard", TYPE_LONG, 0);
    recorder_add_field(recorder, type, "serial", TYPE_LONG, 0);
    recorder_add_field(recorder, type, "user", TYPE_STRING, 0);
    for (unsigned i = 0; i < count; i++) {
        recorder_put_number(recorder, i * 100 + g_rand_int(recorder->random) % 1000000, 8);
        recorder_put_number(recorder, g_rand_int(recorder->random) >> (i % 24), 8);
        recorder_put_number(recorder, g_rand_int(recorder->random) % 300, 8);
        recorder_put_number(recorder, i / 2, 8);
        g_autofree char *user = g_strdup_printf("u%u", g_rand_int(recorder->random) % 5000);
        recorder_put_text(recorder, user);
        recorder_end_event(recorder, type);
    }
    g_autoptr(GByteArray) file = g_byte_array_new();
    recorder_finish(recorder, file);
    return test_trace_open(test_write_file("large.jfr", file->data, file->len));
}

static void many_events(void)
{
    const unsigned count = 9 * BLOCK_ROWS;
    g_autoptr(TestTrace) trace = open_large_trace(count);
    g_autoptr(GRand) random = g_rand_new_with_seed(count);
    g_autoptr(Table) table = table_new(trace->snapshot, &SELECT_ALL);
    /* The last leaves the later passes only some of the blocks to read. */
    static const char *const pairs[][2] = {{"user", "dur"}, {"serial", "dur"}, {"shard", "serial"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        struct question question = {trace->snapshot, SELECT_ALL, {NULL, pairs[i][0], i % 2},
                                    pairs[i][1],     random,     0};
        g_autoptr(GArray) events = sort_naively(&question);
        check_pages(&question, table, events);
        check_groups(&question, table, events);
    }
}

static void cancelling_gives_no_answer(void)
{
    g_autoptr(TestTrace) trace = test_trace_open(test_source_path("sample/orders.jfr"));
    g_autoptr(Table) table = table_new(trace->snapshot, &SELECT_ALL);
    struct progress progress = {.is_cancelled = true};
    const struct table_order order = {.column = "dur"};
    g_assert_null(table_page(table, &order, NULL, DIRECTION_FORWARD, 10, &progress));
    g_assert_null(table_group(table, NULL, "thread", "dur", &progress));
    g_assert_null(table_count_by_type(table, NULL, &progress));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/table/every-kind-of-field", every_kind_of_field);
    g_test_add_func("/table/several-traces", several_traces);
    g_test_add_func("/table/chunks-that-disagree", chunks_that_disagree_about_fields);
    g_test_add_func("/table/many-events", many_events);
    g_test_add_func("/table/cancelling-gives-no-answer", cancelling_gives_no_answer);
    return g_test_run();
}
