/* One way through a table's rows, and what it says about blocks and keys. Private to the folder. */
#pragma once

#include "index/table/keys.h"
#include "index/table/pages.h"

/* A row's place in the order. */
struct place {
    struct sort_key key;
    int64_t event_id;
};

struct walk {
    const struct table *table;
    const struct event_type *type;
    struct table_column column;
    bool is_falling;  /* keys come in falling order */
    bool is_backward; /* nulls come first, and ties by falling event_id */
};

struct walk walk_of(const struct table *table, const struct table_order *order,
                    enum direction direction);

/* Negative if `one` is met first. */
int walk_compare(const struct walk *walk, const struct place *one, const struct place *other);

/*
 * A block's part of the walk: none of its rows is met before `first` or after `last`. The keys
 * count only if `is_known`.
 */
struct leg {
    const struct block_ref *ref;
    bool is_known;
    struct place first, last;
};

struct leg walk_leg(const struct walk *walk, struct key_reader *reader,
                    const struct block_ref *ref);

/* The place owns its text. */
struct place walk_place_of(const struct walk *walk, const struct table_row *row);
struct place place_copy(const struct place *place);
void place_clear(struct place *place);

typedef struct place Place;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Place, place_clear)
