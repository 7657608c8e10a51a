#include "index/table/classifier.h"

#include <string.h>
#include <xxhash.h>

enum {
    KEY_BYTES_LIMIT = 24 << 20,
    /* A block's groups by code are kept for the next pass, if there are many and there is room. */
    MANY_CODES = 1024,
    KEPT_CODES_LIMIT = 2 << 20,
    RECENT_BITS = 13,
    SIEVE_BITS = 21,
    RUN_ROWS = 1024,
    LOOKAHEAD = 12,
    UNKNOWN_GROUP = UINT32_MAX
};

struct group_register {
    const struct snapshot *snapshot;
    uint32_t **groups_by_code; /* per block; NULL unless they are kept */
    atomic_size_t kept_codes;

    GRWLock lock; /* over the rest */
    struct groups *groups;
    struct id_table number_by_key;          /* see locate_key() */
    uint64_t sieve[(1 << SIEVE_BITS) / 64]; /* a bit per key, which turns most others away */
    size_t key_bytes;
    bool is_full;
};

struct recent_number {
    int64_t number;
    uint32_t group;
};

struct classifier {
    struct group_register *known;
    struct key_reader *keys;
    uint32_t null_group;
    struct key_entry latest; /* that was looked up in this block, if it has a note */
    struct recent_number recent[1 << RECENT_BITS];
    uint32_t group_by_code[BLOCK_ROWS];
};

struct group_register *group_register_new(const struct snapshot *snapshot, struct groups *groups)
{
    struct group_register *known = g_new0(struct group_register, 1);
    known->snapshot = snapshot;
    known->groups_by_code = g_new0(uint32_t *, snapshot->block_count);
    known->groups = groups;
    g_rw_lock_init(&known->lock);
    struct group rest = {.key.is_null = true, .is_rest = true};
    g_array_append_val(groups->unsorted, rest);
    return known;
}

void group_register_free(struct group_register *known)
{
    for (unsigned i = 0; i < known->snapshot->block_count; i++)
        g_free(known->groups_by_code[i]);
    g_free(known->groups_by_code);
    id_table_clear(&known->number_by_key);
    g_rw_lock_clear(&known->lock);
    g_free(known);
}

static inline uint32_t hash_number(int64_t number, unsigned bits)
{
    return (uint32_t)((uint64_t)number * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits));
}

/* Where the key is in `number_by_key`, or belongs. Texts whose hashes collide differ in the tag. */
static inline struct id_slot locate_key(const struct group_register *known,
                                        const struct sort_key *key)
{
    const struct text text = key->text;
    struct id_slot slot = {text.bytes ? XXH3_64bits(text.bytes, text.length)
                                      : (uint64_t)key->number,
                           .tag = !key->is_null};
    const struct group *groups = (const struct group *)known->groups->unsorted->data;
    while ((slot.id = id_table_get(&known->number_by_key, slot.key, slot.tag)) != REST_GROUP &&
           text.bytes && key_compare(key, &groups[slot.id].key) != 0)
        slot.tag++;
    return slot;
}

/* The group of the row at `place`, which is added if it is new. It needs the lock, for writing. */
static uint32_t register_row(struct classifier *classifier, uint32_t place)
{
    struct group_register *known = classifier->known;
    struct sort_key key = key_reader_key(classifier->keys, place);
    struct id_slot slot = locate_key(known, &key);
    if (slot.id != REST_GROUP || known->is_full)
        return slot.id;
    if (key.text.bytes)
        key.text.bytes = g_string_chunk_insert_len(known->groups->texts, key.text.bytes,
                                                   (gssize)key.text.length);
    struct group group = {.key = key,
                          .figures[FIGURE_KEY] = key_reader_value(classifier->keys, place)};
    uint32_t number = g_array_append_val(known->groups->unsorted, group)->len - 1;
    id_table_set(&known->number_by_key, slot.key, slot.tag, number);
    uint32_t bit = hash_number(key.number, SIEVE_BITS);
    known->sieve[bit / 64] |= UINT64_C(1) << bit % 64;
    known->key_bytes += key.text.length;
    known->is_full = number == MOST_GROUPS || known->key_bytes > KEY_BYTES_LIMIT;
    return number;
}

/* Gives a group to those of the rows at `places` that have REST_GROUP, while there is room. */
static void register_rows(struct classifier *classifier, const uint16_t *places, uint32_t count,
                          uint32_t *group_by_row)
{
    struct group_register *known = classifier->known;
    const int64_t *cells = classifier->keys->cells;
    g_autoptr(GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new(&known->lock);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t later = (uint64_t)cells[places[MIN(i + LOOKAHEAD, count - 1)]];
        id_table_prefetch(&known->number_by_key, later, true);
        if (group_by_row[places[i]] == REST_GROUP)
            group_by_row[places[i]] = register_row(classifier, places[i]);
    }
}

/* For plain numbers. Returns whether any of them should be registered. */
static bool look_up_rows(struct classifier *classifier, const uint16_t *places, uint32_t count,
                         uint32_t *group_by_row)
{
    const struct group_register *known = classifier->known;
    const struct key_reader *keys = classifier->keys;
    g_autoptr(GRWLockReaderLocker) locker = g_rw_lock_reader_locker_new(&classifier->known->lock);
    uint16_t likely[RUN_ROWS] = {0};
    uint32_t likely_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bit = hash_number(keys->cells[places[i]], SIEVE_BITS);
        group_by_row[places[i]] = REST_GROUP;
        likely[likely_count] = places[i];
        likely_count += known->sieve[bit / 64] >> bit % 64 & 1;
    }
    uint32_t found = 0;
    for (uint32_t i = 0; i < likely_count; i++) {
        uint64_t later = (uint64_t)keys->cells[likely[MIN(i + LOOKAHEAD, likely_count - 1)]];
        id_table_prefetch(&known->number_by_key, later, true);
        group_by_row[likely[i]] =
            id_table_get(&known->number_by_key, (uint64_t)keys->cells[likely[i]], true);
        found += group_by_row[likely[i]] != REST_GROUP;
    }
    return found < count && !known->is_full;
}

/* For any key. Workers wait for each other only to add a group. */
static uint32_t find_group(struct classifier *classifier, uint32_t place)
{
    struct group_register *known = classifier->known;
    struct sort_key key = key_reader_key(classifier->keys, place);
    g_rw_lock_reader_lock(&known->lock);
    uint32_t group = locate_key(known, &key).id;
    bool is_new = group == REST_GROUP && !known->is_full;
    g_rw_lock_reader_unlock(&known->lock);
    if (!is_new)
        return group;
    g_autoptr(GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new(&known->lock);
    return register_row(classifier, place);
}

static uint32_t group_of_null(struct classifier *classifier, uint32_t place)
{
    if (classifier->null_group == UNKNOWN_GROUP)
        classifier->null_group = find_group(classifier, place);
    return classifier->null_group;
}

static void classify_numbers(struct classifier *classifier, uint32_t first, uint32_t end,
                             uint32_t *group_by_row)
{
    const int64_t *numbers = classifier->keys->cells;
    const bool *is_null = classifier->keys->has_nulls ? classifier->keys->is_null : NULL;
    uint16_t misses[RUN_ROWS];
    uint32_t count = 0;
    for (uint32_t place = first; place < end; place++) {
        const struct recent_number *recent =
            &classifier->recent[hash_number(numbers[place], RECENT_BITS)];
        group_by_row[place] = recent->group;
        misses[count] = (uint16_t)place;
        if (G_LIKELY(!is_null || !is_null[place]))
            count += recent->number != numbers[place];
        else
            group_by_row[place] = group_of_null(classifier, place);
    }
    if (count > 0 && look_up_rows(classifier, misses, count, group_by_row))
        register_rows(classifier, misses, count, group_by_row);
    for (uint32_t i = 0; i < count; i++)
        classifier->recent[hash_number(numbers[misses[i]], RECENT_BITS)] =
            (struct recent_number){numbers[misses[i]], group_by_row[misses[i]]};
}

/* Constants that read the same, such as nameless threads, tend to come in a row. */
static uint32_t group_of_code(struct classifier *classifier, uint32_t place)
{
    struct key_reader *keys = classifier->keys;
    struct key_entry *entry = key_reader_entry(keys, (uint32_t)keys->cells[place]);
    if (entry->note)
        return entry->note - 1;
    if (!classifier->latest.note || key_compare(&entry->key, &classifier->latest.key) != 0)
        classifier->latest =
            (struct key_entry){entry->key, .note = find_group(classifier, place) + 1};
    entry->note = classifier->latest.note;
    return entry->note - 1;
}

static uint32_t *unknown_groups(uint32_t *groups, uint32_t count)
{
    return memset(groups, 0xff, count * sizeof *groups);
}

/* What is known so far of the block's codes. Only a dictionary's mean the same in each pass. */
static uint32_t *groups_of_codes(struct classifier *classifier, const struct block_ref *ref)
{
    struct group_register *known = classifier->known;
    const struct field *field = key_reader_attribute(classifier->keys, ref->layout)->field;
    const uint32_t count = classifier->keys->code_count;
    uint32_t **kept = &known->groups_by_code[ref - known->snapshot->blocks];
    if (!*kept && count >= MANY_CODES && field_is_constant(field) &&
        atomic_fetch_add(&known->kept_codes, count) < KEPT_CODES_LIMIT)
        *kept = unknown_groups(g_new(uint32_t, count), count);
    return *kept ?: unknown_groups(classifier->group_by_code, count);
}

static void classify_codes(struct classifier *classifier, const struct scan *scan,
                           uint32_t *group_by_row)
{
    const int64_t *codes = classifier->keys->cells;
    uint32_t *group_by_code = groups_of_codes(classifier, scan->ref);
    classifier->latest.note = 0;
    for (uint32_t place = 0, count = scan->rows.count; place < count; place++) {
        if (G_UNLIKELY(group_by_code[codes[place]] == UNKNOWN_GROUP))
            group_by_code[codes[place]] = group_of_code(classifier, place);
        group_by_row[place] = group_by_code[codes[place]];
    }
}

struct classifier *classifier_new(struct group_register *known, const struct table_column *column)
{
    struct classifier *classifier = g_new0(struct classifier, 1);
    classifier->known = known;
    classifier->keys = key_reader_new(known->snapshot, column);
    /* Every place now holds a number that belongs in another. */
    classifier->recent[hash_number(0, RECENT_BITS)].number = 1;
    classifier->null_group = UNKNOWN_GROUP;
    return classifier;
}

void classifier_free(struct classifier *classifier)
{
    key_reader_free(classifier->keys);
    g_free(classifier);
}

uint32_t classify_rows(struct classifier *classifier, const struct scan *scan,
                       uint32_t *group_by_row)
{
    const uint32_t count = scan->rows.count;
    key_reader_open(classifier->keys, scan);
    key_reader_gather(classifier->keys);
    if (classifier->keys->is_coded)
        classify_codes(classifier, scan, group_by_row);
    else
        for (uint32_t first = 0; first < count; first += RUN_ROWS)
            classify_numbers(classifier, first, MIN(first + RUN_ROWS, count), group_by_row);
    g_autoptr(GRWLockReaderLocker) locker = g_rw_lock_reader_locker_new(&classifier->known->lock);
    return classifier->known->groups->unsorted->len;
}
