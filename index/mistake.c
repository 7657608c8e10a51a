#include "index/mistake.h"

#include "parser/type_mask.h"

#include <stdint.h>
#include <string.h>

enum {
    COMPARED_LENGTH = 96
};

bool mistake_set(struct mistake *mistake, size_t offset, size_t length, const char *format, ...)
{
    if (!mistake || mistake->message)
        return false;
    va_list arguments;
    va_start(arguments, format);
    *mistake = (struct mistake){offset, length, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    return false;
}

void mistake_clear(struct mistake *mistake)
{
    g_clear_pointer(&mistake->message, g_free);
}

/* Insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(const char *one, const char *other)
{
    size_t rows = MIN(strlen(one), COMPARED_LENGTH);
    size_t columns = MIN(strlen(other), COMPARED_LENGTH);
    uint8_t cost[COMPARED_LENGTH + 1][COMPARED_LENGTH + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0)
                best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                           cost[i - 1][j - 1] + (one[i - 1] != other[j - 1]));
            if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
    g_autofree char *word = g_ascii_strdown(nearest->word, -1);
    g_autofree char *folded = g_ascii_strdown(name, -1);
    size_t distance =
        MIN(edit_distance(word, folded), edit_distance(word, type_short_name(folded)));
    bool is_part = strlen(word) >= 3 && strstr(folded, word);
    if (distance > 1 + strlen(word) / 3 && !is_part)
        return;
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}

void mistake_suggest(struct mistake *mistake, const struct nearest *nearest)
{
    if (!mistake || !mistake->message || !nearest->name)
        return;
    g_autofree char *message = mistake->message;
    mistake->message = g_strdup_printf("%s; did you mean %s?", message, nearest->name);
}
