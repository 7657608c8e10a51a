#include "index/store/order.h"

#include "index/store/packed.h"

enum {
    ROW_BITS = 16,
    DIGIT_BITS = 11,
    /* Each round sorts by two digits, of which a key holds both above its row. */
    ROUND_BITS = 2 * DIGIT_BITS,
    INSERTION_ROWS = 64,
    /* After a round on the leading bits, insertion may move rows this far on average. */
    MOVES_PER_ROW = 2
};

static void counts_to_places(uint16_t *counts)
{
    uint16_t place = 0;
    for (size_t digit = 0; digit < 1 << DIGIT_BITS; digit++) {
        uint16_t size = counts[digit];
        counts[digit] = place;
        place += size;
    }
}

/* A stable sort by the ROUND_BITS of each time from bit `low` up. */
static void sort_round(struct order *order, const int64_t *ts, uint32_t count, int64_t least,
                       unsigned low)
{
    const uint32_t mask = (1 << DIGIT_BITS) - 1;
    uint16_t lower[1 << DIGIT_BITS] = {0};
    uint16_t upper[1 << DIGIT_BITS] = {0};
    for (uint32_t row = 0; row < count; row++) {
        uint64_t time = (uint64_t)(ts[row] - least) >> low;
        lower[time & mask]++;
        upper[time >> DIGIT_BITS & mask]++;
    }
    counts_to_places(lower);
    counts_to_places(upper);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t time = (uint64_t)(ts[order->rows[i]] - least) >> low;
        order->keys[lower[time & mask]++] =
            (uint32_t)(time >> DIGIT_BITS & mask) << ROW_BITS | order->rows[i];
    }
    for (uint32_t i = 0; i < count; i++)
        order->rows[upper[order->keys[i] >> ROW_BITS]++] = (uint16_t)order->keys[i];
}

/* Gives up, with equal times still in file order, once it has made too many moves. */
static bool sort_by_insertion(uint16_t *rows, const int64_t *ts, uint32_t count, int64_t moves)
{
    for (uint32_t next = 1; next < count && moves >= 0; next++) {
        uint16_t row = rows[next];
        if (G_LIKELY(ts[rows[next - 1]] <= ts[row]))
            continue;
        uint32_t place = next;
        for (; place > 0 && ts[rows[place - 1]] > ts[row]; place--)
            rows[place] = rows[place - 1];
        rows[place] = row;
        moves -= next - place;
    }
    return moves >= 0;
}

/* One round on the leading bits nearly always leaves only neighbours to swap. */
void order_by_time(struct order *order, const int64_t *ts, uint32_t count)
{
    for (uint32_t row = 0; row < count; row++)
        order->rows[row] = (uint16_t)row;
    if (sort_by_insertion(order->rows, ts, count, (int64_t)INSERTION_ROWS * INSERTION_ROWS))
        return;
    struct packed range;
    packed_bound(&range, (const uint64_t *)ts, count);
    uint64_t spread = (uint64_t)(range.greatest - range.least);
    unsigned bits = 64 - (unsigned)__builtin_clzll(spread | 1);
    sort_round(order, ts, count, range.least, MAX(bits, ROUND_BITS) - ROUND_BITS);
    if (sort_by_insertion(order->rows, ts, count, (int64_t)count * MOVES_PER_ROW))
        return;
    for (unsigned low = 0; low < bits; low += ROUND_BITS)
        sort_round(order, ts, count, range.least, low);
}
