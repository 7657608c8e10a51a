#include "index/sql/spill.h"

#include "index/store/packed.h"
#include "parser/scratch.h"

enum {
    HELD_WORDS = 1 << 20, /* of all piles together */
    MOST_HELD_ROWS = 4096
};

/* Some rows in the file: for each column its struct packed, and then its bits. */
struct bundle {
    uint64_t offset;
    uint32_t size, rows;
};

struct pile {
    GArray *bundles;
    uint64_t *held; /* the latest rows, each with its slot after its words */
    uint32_t held_rows;
};

struct spill {
    unsigned width, pile_count;
    uint32_t bundle_rows;
    struct pile *piles;
    struct scratch *file; /* NULL once it has failed */
    GByteArray *bytes;    /* of one bundle */
    uint64_t column[MOST_HELD_ROWS];
};

struct spill *spill_new(unsigned pile_count, unsigned width)
{
    struct spill *spill = g_new0(struct spill, 1);
    spill->width = width;
    spill->pile_count = pile_count;
    spill->bundle_rows = CLAMP(HELD_WORDS / pile_count / (width + 1), 1, MOST_HELD_ROWS);
    spill->piles = g_new(struct pile, pile_count);
    for (unsigned i = 0; i < pile_count; i++)
        spill->piles[i] =
            (struct pile){g_array_new(false, false, sizeof(struct bundle)),
                          g_new(uint64_t, (size_t)spill->bundle_rows * (width + 1)), 0};
    spill->file = scratch_new_on_disk();
    spill->bytes = g_byte_array_new();
    return spill;
}

void spill_free(struct spill *spill)
{
    for (unsigned i = 0; i < spill->pile_count; i++) {
        g_array_unref(spill->piles[i].bundles);
        g_free(spill->piles[i].held);
    }
    g_free(spill->piles);
    g_clear_pointer(&spill->file, scratch_free);
    g_byte_array_unref(spill->bytes);
    g_free(spill);
}

static void pack_column(struct spill *spill, const struct pile *pile, unsigned column)
{
    for (size_t row = 0; row < pile->held_rows; row++)
        spill->column[row] = pile->held[row * (spill->width + 1) + column];
    struct packed packed;
    g_autofree uint8_t *bits = packed_write(&packed, spill->column, pile->held_rows);
    g_byte_array_append(spill->bytes, (const uint8_t *)&packed, sizeof packed);
    g_byte_array_append(spill->bytes, bits, (unsigned)packed_size(&packed, pile->held_rows));
}

/* The slots go first, since they say where the rest belongs. */
static void write_bundle(struct spill *spill, struct pile *pile)
{
    g_byte_array_set_size(spill->bytes, 0);
    pack_column(spill, pile, spill->width);
    for (unsigned column = 0; column < spill->width; column++)
        pack_column(spill, pile, column);
    struct bundle bundle = {scratch_length(spill->file), spill->bytes->len, pile->held_rows};
    g_array_append_val(pile->bundles, bundle);
    if (!scratch_write(spill->file, bundle.offset, spill->bytes->data, bundle.size))
        g_clear_pointer(&spill->file, scratch_free);
}

static void empty_hand(struct spill *spill, struct pile *pile)
{
    if (spill->file && pile->held_rows > 0)
        write_bundle(spill, pile);
    pile->held_rows = 0;
}

uint64_t *spill_add(struct spill *spill, unsigned pile_number, uint32_t slot)
{
    struct pile *pile = &spill->piles[pile_number];
    if (pile->held_rows == spill->bundle_rows)
        empty_hand(spill, pile);
    uint64_t *row = pile->held + (size_t)pile->held_rows++ * (spill->width + 1);
    row[spill->width] = slot;
    return row;
}

/* Moves `*at` past the column. */
static struct unpacker next_column(const uint8_t **at, uint32_t rows)
{
    struct packed packed;
    memcpy(&packed, *at, sizeof packed);
    const uint8_t *bits = *at + sizeof packed;
    *at = bits + packed_size(&packed, rows);
    return unpacker_over(&packed, bits);
}

static bool read_bundle(struct spill *spill, const struct bundle *bundle, uint64_t *rows)
{
    uint8_t *bytes = g_byte_array_set_size(spill->bytes, bundle->size + CURSOR_SLACK)->data;
    if (scratch_read(spill->file, bundle->offset, bytes, bundle->size) != bundle->size)
        return false;
    const uint8_t *at = bytes;
    const struct unpacker slots = next_column(&at, bundle->rows);
    unpack_range(&slots, 0, bundle->rows, spill->column);
    for (unsigned column = 0; column < spill->width; column++) {
        const struct unpacker words = next_column(&at, bundle->rows);
        for (uint32_t row = 0; row < bundle->rows; row++)
            rows[spill->column[row] * spill->width + column] = unpack(&words, row);
    }
    return true;
}

bool spill_take(struct spill *spill, unsigned pile_number, uint64_t *rows)
{
    struct pile *pile = &spill->piles[pile_number];
    empty_hand(spill, pile);
    bool is_whole = spill->file != NULL;
    for (unsigned i = 0; is_whole && i < pile->bundles->len; i++)
        is_whole = read_bundle(spill, &g_array_index(pile->bundles, struct bundle, i), rows);
    return is_whole;
}
