/* Varints, packed arrays, the order of rows and summaries, each against a naive model. */
#include "index/store/order.h"
#include "index/store/summary.h"
#include "tests/support/traces.h"

/* A number of at most `width` bits. */
static uint64_t random_bits(GRand *random, unsigned width)
{
    uint64_t bits = (uint64_t)g_rand_int(random) << 32;
    bits |= g_rand_int(random);
    return width > 0 ? bits >> (64 - width) : 0;
}

static void check_varints(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint64_t numbers[40];
    uint8_t bytes[G_N_ELEMENTS(numbers) * VARINT_MAX_BYTES + CURSOR_SLACK] = {0};
    uint8_t *end = bytes;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        numbers[i] = random_bits(random, g_rand_int(random) % 2 ? seed % 65 : 7);
        end = varint_write(end, numbers[i]);
    }
    for (size_t skipped = 0; skipped <= G_N_ELEMENTS(numbers); skipped++) {
        struct cursor cursor = cursor_over(bytes, (size_t)(end - bytes));
        cursor_skip_varints(&cursor, skipped);
        for (size_t i = skipped; i < G_N_ELEMENTS(numbers); i++)
            g_assert_cmpuint(cursor_varint(&cursor), ==, numbers[i]);
        g_assert_true(cursor.at == end);
    }
    struct cursor cut = cursor_over(bytes, (size_t)(end - bytes) - 1);
    cursor_skip_varints(&cut, G_N_ELEMENTS(numbers));
    g_assert_true(cursor_failed(&cut));
}

static void varints_are_read_and_skipped(void)
{
    test_each_seed(2 * 65, check_varints);
}

static void assert_unpacks_to(const struct unpacker *unpacker, const uint64_t *values, size_t count)
{
    g_autofree uint64_t *out = g_new(uint64_t, count);
    g_autofree uint16_t *rows = g_new(uint16_t, count);
    size_t first = count / 3;
    unpack_range(unpacker, first, count - first, out);
    g_assert_cmpint(memcmp(out, values + first, (count - first) * sizeof *out), ==, 0);
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint16_t)(count - 1 - i);
    unpack_rows(unpacker, rows, count, out);
    for (size_t i = 0; i < count; i++) {
        g_assert_cmpuint(unpack(unpacker, i), ==, values[i]);
        g_assert_cmpuint(out[i], ==, values[rows[i]]);
    }
}

static void check_packing(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint64_t values[200];
    size_t count = 1 + g_rand_int(random) % G_N_ELEMENTS(values);
    uint64_t base = random_bits(random, 64);
    int64_t least = INT64_MAX, greatest = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        values[i] = base + random_bits(random, seed % 65);
        least = MIN(least, (int64_t)values[i]);
        greatest = MAX(greatest, (int64_t)values[i]);
    }
    struct packed packed;
    g_autofree uint8_t *bits = packed_write(&packed, values, count);
    g_assert_cmpint(packed.least, ==, least);
    g_assert_cmpint(packed.greatest, ==, greatest);
    g_assert_cmpint(bits == NULL, ==, least == greatest);

    /* Only packed_size() bytes are stored, and anything may follow them. */
    size_t size = packed_size(&packed, count);
    g_autofree uint8_t *stored = memset(g_malloc(size + CURSOR_SLACK), 0xff, size + CURSOR_SLACK);
    struct unpacker unpacker = unpacker_over(&packed, bits ? memcpy(stored, bits, size) : NULL);
    assert_unpacks_to(&unpacker, values, count);
}

static void packed_values_of_every_width_come_back(void)
{
    test_each_seed(8 * 65, check_packing);
}

/* Scattered, in bursts far apart, nearly in order, or in falling order. */
static void invent_times(GRand *random, int64_t *ts, uint32_t count)
{
    unsigned width = g_rand_int(random) % 63;
    uint32_t pattern = g_rand_int(random) % 4;
    for (uint32_t row = 0; row < count; row++) {
        uint64_t time = random_bits(random, pattern == 0 ? width : width % 24);
        if (pattern == 1)
            time += random_bits(random, 2) << MIN(width, 60);
        else if (pattern > 1)
            time += (uint64_t)(pattern == 2 ? row : count - row) << width / 3;
        ts[row] = TS_LEAST + (int64_t)time;
    }
}

static void check_order(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint32_t count = seed % 8 == 0 ? BLOCK_ROWS : 1 + (uint32_t)random_bits(random, seed % 15);
    g_autofree int64_t *ts = g_new(int64_t, count);
    g_autofree struct order *order = g_new(struct order, 1);
    invent_times(random, ts, count);
    order_by_time(order, ts, count);
    /* Strictly rising pairs of time and row, all in range, are the one stable order. */
    for (uint32_t i = 0; i < count; i++)
        g_assert_cmpuint(order->rows[i], <, count);
    for (uint32_t i = 1; i < count; i++) {
        uint16_t earlier = order->rows[i - 1], later = order->rows[i];
        g_assert_true(ts[earlier] < ts[later] || (ts[earlier] == ts[later] && earlier < later));
    }
}

static void rows_are_sorted_stably(void)
{
    test_each_seed(240, check_order);
}

struct events {
    uint32_t count, thread_count;
    uint64_t ts[BLOCK_ROWS], dur[BLOCK_ROWS], thread[BLOCK_ROWS];
};

static struct events *invent_events(GRand *random)
{
    struct events *events = g_new(struct events, 1);
    events->count = BLOCK_ROWS - g_rand_int(random) % (BLOCK_ROWS * 3 / 4);
    events->thread_count = 1 + g_rand_int(random) % 6;
    unsigned gap_width = g_rand_int(random) % 30;
    uint64_t ts = (uint64_t)(g_rand_boolean(random) ? INT64_C(1700000000000000000) : -1000000);
    for (uint32_t i = 0; i < events->count; i++) {
        events->ts[i] = ts += random_bits(random, gap_width);
        events->dur[i] = random_bits(random, gap_width + (g_rand_int(random) % 300 ? 0 : 15)) - 1;
        events->thread[i] = g_rand_int(random) % events->thread_count;
    }
    return events;
}

static int64_t cell(const struct draft *draft, unsigned column, uint32_t row)
{
    struct unpacker unpacker =
        unpacker_over(&draft->block->columns[column].values, draft->columns[column].bits);
    return (int64_t)unpack(&unpacker, row);
}

/* A row must be the next events of its thread, folded. `next` is where to look for them. */
static void check_row(const struct draft *summary, uint32_t row, const struct events *events,
                      uint32_t *next)
{
    int64_t start = cell(summary, COLUMN_TS, row), count = cell(summary, SUMMARY_COUNT, row);
    int64_t first_ts = INT64_MAX, end = INT64_MIN, busy = 0, longest = 0;
    for (int64_t left = count; left > 0; left--, ++*next) {
        while (*next < events->count &&
               (int64_t)events->thread[*next] != cell(summary, COLUMN_THREAD, row))
            ++*next;
        g_assert_cmpuint(*next, <, events->count);
        int64_t ts = (int64_t)events->ts[*next], dur = MAX((int64_t)events->dur[*next], 0);
        g_assert_cmpint(ts - start, <, summary->block->grain);
        first_ts = MIN(first_ts, ts);
        end = MAX(end, ts + dur);
        busy += dur;
        longest = MAX(longest, dur);
    }
    g_assert_cmpint(start, ==, first_ts);
    g_assert_cmpint(cell(summary, COLUMN_DUR, row), ==, end - start);
    g_assert_cmpint(cell(summary, SUMMARY_BUSY, row), ==, busy);
    g_assert_cmpint(cell(summary, SUMMARY_LONGEST, row), ==, longest);
    g_assert_true(count == 1 || longest <= summary->block->grain);
}

static void check_level(const struct draft *summary, const struct events *events)
{
    g_autofree uint32_t *next = g_new0(uint32_t, events->thread_count);
    int64_t total = 0;
    for (uint32_t row = 0; row < summary->block->rows; row++) {
        check_row(summary, row, events, &next[cell(summary, COLUMN_THREAD, row)]);
        g_assert_true(row == 0 ||
                      cell(summary, COLUMN_TS, row - 1) <= cell(summary, COLUMN_TS, row));
        total += cell(summary, SUMMARY_COUNT, row);
    }
    g_assert_cmpint(total, ==, events->count);
}

static void check_summaries(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree struct events *events = invent_events(random);
    struct draft *draft = draft_new(events->count, COLUMN_FIELDS);
    draft->block->columns[COLUMN_THREAD].dictionary_size = events->thread_count;
    summarize(draft, events->ts, events->dur, events->thread);
    g_assert_nonnull(draft->summary);
    for (const struct draft *finer = draft; finer->summary; finer = finer->summary) {
        g_assert_cmpuint(finer->summary->block->rows, <, finer->block->rows / 2);
        check_level(finer->summary, events);
    }
    draft_free(draft);
}

static void summaries_fold_every_event_once(void)
{
    test_each_seed(24, check_summaries);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/packing/varints", varints_are_read_and_skipped);
    g_test_add_func("/packing/every-width", packed_values_of_every_width_come_back);
    g_test_add_func("/packing/order", rows_are_sorted_stably);
    g_test_add_func("/packing/summaries", summaries_fold_every_event_once);
    return g_test_run();
}
