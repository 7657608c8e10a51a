/* The tables under the Memory view's chart. Each row leads to another table. */
#pragma once

#include "index/objects/lifetimes.h"
#include "viewer/screen/focus.h"
#include "viewer/screen/views/memory/page.h"

enum sheet_kind {
    SHEET_TYPES,
    SHEET_SITES,
    SHEET_LONG_LIVED,
    SHEET_SURVIVAL, /* of all objects, or of one type or site */
    SHEET_OLD_TO_YOUNG,
    SHEET_TABS, /* those after this are reached only by drilling in */
    SHEET_OBJECTS = SHEET_TABS,
    SHEET_REFERENCES,
    SHEET_KINDS
};

/* Names a table. Any numbers will do. */
struct sheet_address {
    enum sheet_kind kind;
    enum lifetime_key key;
    uint32_t name;
    unsigned bar;
    uint64_t id;
};

struct sheet {
    struct sheet_address address;
    struct page_table page;
    GArray *links; /* struct sheet_address, one per row */
};

/* It covers what was born or stored within `range`. References are those at `moment`. */
struct sheet sheet_compute(const struct heap *heap, struct sheet_address address, struct span range,
                           int64_t moment, struct progress *progress);
void sheet_clear(struct sheet *sheet);
