#include "index/sql/key_index.h"

#include "index/query/word_sort.h"

#include <math.h>
#include <xxhash.h>

enum {
    FIRST_STEP = 512
};

/* Cells that SQLite calls equal, such as 2 and 2.0, hash alike. */
static uint64_t hash_cell(struct sql_cell cell, uint64_t seed)
{
    if (cell.type == SQL_TEXT)
        return XXH3_64bits_withSeed(cell.text.bytes, cell.text.length, seed);
    if (cell.type == SQL_REAL && cell.real >= -0x1p63 && cell.real < 0x1p63 &&
        trunc(cell.real) == cell.real)
        cell = sql_integer((int64_t)cell.real);
    return XXH3_64bits_withSeed(&cell.integer, sizeof cell.integer, seed);
}

/* Never falls as the number rises. A double keeps its precision where an outlier is far off. */
static uint64_t ordered_key(const struct key_index *index, struct sql_cell cell)
{
    double distance =
        cell.type == SQL_REAL ? cell.real : (double)saturating_add(cell.integer, -index->origin);
    return word_of_real(distance == 0 ? 0 : distance);
}

static unsigned first_term(uint32_t terms)
{
    return (unsigned)__builtin_ctz(terms);
}

/* False if a cell is NULL, and so can match nothing. */
static bool row_key(struct key_index *index, struct sweep *sweep, uint32_t row, uint64_t *key)
{
    *key = 0;
    for (uint32_t terms = index->plan->index_terms; terms; terms &= terms - 1) {
        const struct vector *vector =
            sweep_vector(sweep, index->plan->terms[first_term(terms)].column);
        struct sql_cell cell = vector_cell(sweep->relation->session, vector, row);
        if (cell.type == SQL_NULL)
            return false;
        if (index->count == 0 && cell.type == SQL_INTEGER)
            index->origin = MAX(cell.integer, -INT64_MAX);
        *key = index->is_hashed ? hash_cell(cell, *key) : ordered_key(index, cell);
    }
    return true;
}

struct key_index *key_index_new(struct relation *relation, const struct plan *plan)
{
    struct key_index *index = g_new(struct key_index, 1);
    const struct term *term = &plan->terms[first_term(plan->index_terms)];
    uint64_t addresses = row_address(relation->parts->len, 0);
    *index = (struct key_index){
        .plan = plan,
        .is_hashed = term_is_equality(term),
        .is_real = binding_column(relation->binding, term->column)->column.type == SQL_REAL,
        .address_mask = (UINT64_C(1) << g_bit_storage(addresses)) - 1,
        .entries = g_new(uint64_t, relation->row_count + 1)};
    struct plan everything = {0};
    g_autoptr(Sweep) sweep = sweep_new(relation);
    for (sweep_start(sweep, &everything, NULL); sweep_step(sweep);)
        for (uint32_t place = 0; place < sweep->rows.count; place++) {
            uint32_t row = rows_at(&sweep->rows, place);
            uint64_t key;
            if (row_key(index, sweep, row, &key))
                index->entries[index->count++] =
                    (key & ~index->address_mask) | row_address(sweep_part_index(sweep), row);
        }
    sort_words(index->entries, index->count);
    return index;
}

void key_index_free(struct key_index *index)
{
    g_free(index->entries);
    g_free(index);
}

static const uint64_t *first_not_below(struct entry_range range, uint64_t entry)
{
    for (size_t count = (size_t)(range.end - range.at); count > 0; count /= 2)
        if (range.at[count / 2] < entry)
            range.at += count - count / 2;
    return range.at;
}

/* Hashes are spread evenly, so an entry's value says about where it is. */
static struct entry_range surroundings(const struct key_index *index, uint64_t entry)
{
    const uint64_t *entries = index->entries;
    if (!index->is_hashed)
        return (struct entry_range){entries, entries + index->count};
    size_t low = (size_t)((double)(entry >> 32) * 0x1p-32 * (double)index->count);
    size_t high = low;
    for (size_t step = FIRST_STEP; low > 0 && entries[low - 1] >= entry; step *= 2) {
        high = low;
        low -= MIN(low, step);
    }
    for (size_t step = FIRST_STEP; high < index->count && entries[high] < entry; step *= 2) {
        low = high;
        high = MIN(index->count, high + step);
    }
    return (struct entry_range){entries + low, entries + high};
}

/* The end is usually near the start, so it is sought in steps that double. */
static struct entry_range entries_between(const struct key_index *index, uint64_t low,
                                          uint64_t high)
{
    struct entry_range range = {index->entries, index->entries + index->count};
    low &= ~index->address_mask;
    range.at = first_not_below(surroundings(index, low), low);
    high |= index->address_mask;
    ptrdiff_t reach = 1;
    while (reach < range.end - range.at && range.at[reach] < high)
        reach *= 2;
    range.end = range.at + MIN(reach, range.end - range.at);
    range.end = first_not_below(range, high);
    return range;
}

struct entry_range key_index_find(const struct key_index *index, const struct condition *conditions)
{
    uint64_t low = 0;
    uint64_t high = UINT64_MAX;
    for (uint32_t terms = index->plan->index_terms; terms; terms &= terms - 1) {
        const struct condition *term = &conditions[first_term(terms)];
        if (term->kind == CONDITION_ALWAYS)
            return (struct entry_range){0};
        if (index->is_hashed) {
            low = high = hash_cell(term->value, low);
            continue;
        }
        low = MAX(low, ordered_key(index, index->is_real ? sql_real(term->low)
                                                         : sql_integer(term->least)));
        high = MIN(high, ordered_key(index, index->is_real ? sql_real(term->high)
                                                           : sql_integer(term->greatest)));
    }
    return entries_between(index, low, high);
}

void key_index_skip(const struct key_index *index, struct entry_range *range, uint64_t address)
{
    if (index->is_hashed && range->at < range->end &&
        key_index_address(index, *range->at) < address)
        range->at = first_not_below(*range, (*range->at & ~index->address_mask) | address);
}
