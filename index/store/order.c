#include "index/store/order.h"

#include <string.h>

enum {
    ROW_BITS = 16,
    DIGIT_BITS = 11,
    /* A key holds this much of a time above its row; a wider range of times takes two rounds. */
    ROUND_BITS = 4 * DIGIT_BITS,
    INSERTION_ROWS = 64
};

static void sort_by_digit(const uint64_t *keys, uint64_t *sorted, uint32_t count, unsigned shift)
{
    const uint64_t mask = (1 << DIGIT_BITS) - 1;
    uint16_t places[1 << DIGIT_BITS] = {0};
    for (uint32_t i = 0; i < count; i++)
        places[(keys[i] >> shift) & mask]++;
    uint16_t place = 0;
    for (size_t digit = 0; digit <= mask; digit++) {
        uint16_t size = places[digit];
        places[digit] = place;
        place += size;
    }
    for (uint32_t i = 0; i < count; i++)
        sorted[places[(keys[i] >> shift) & mask]++] = keys[i];
}

static void sort_by_radix(struct order *order, const int64_t *ts, uint32_t count, int64_t least,
                          unsigned bits)
{
    for (unsigned low = 0; low < bits; low += ROUND_BITS) {
        unsigned side = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint64_t time = (uint64_t)(ts[order->rows[i]] - least) >> low;
            order->keys[side][i] = time << ROW_BITS | order->rows[i];
        }
        for (unsigned done = 0; done < MIN(bits - low, ROUND_BITS); done += DIGIT_BITS) {
            sort_by_digit(order->keys[side], order->keys[!side], count, ROW_BITS + done);
            side = !side;
        }
        for (uint32_t i = 0; i < count; i++)
            order->rows[i] = (uint16_t)order->keys[side][i];
    }
}

static void sort_by_insertion(uint16_t *rows, const int64_t *ts, uint32_t count)
{
    for (uint32_t row = 1; row < count; row++) {
        uint32_t place = row;
        for (; place > 0 && ts[rows[place - 1]] > ts[row]; place--)
            rows[place] = rows[place - 1];
        rows[place] = (uint16_t)row;
    }
}

void order_by_time(struct order *order, const int64_t *ts, uint32_t count)
{
    int64_t least = ts[0];
    int64_t greatest = ts[0];
    bool is_sorted = true;
    for (uint32_t row = 0; row < count; row++) {
        is_sorted &= ts[row] >= greatest;
        least = MIN(least, ts[row]);
        greatest = MAX(greatest, ts[row]);
        order->rows[row] = (uint16_t)row;
    }
    if (is_sorted)
        return;
    if (count <= INSERTION_ROWS)
        sort_by_insertion(order->rows, ts, count);
    else
        sort_by_radix(order, ts, count, least,
                      64 - (unsigned)__builtin_clzll((uint64_t)(greatest - least)));
}
