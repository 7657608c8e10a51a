/* How each declared type is read, and the layout, in the later formats' terms, that it becomes. */
#pragma once

#include "parser/id_table.h"
#include "parser/jfr_legacy/metadata.h"

struct legacy_field {
    enum legacy_data data; /* of one item, so never a list */
    bool is_list, is_ticks;
    bool is_loader;                 /* a class that stands for the loader of that class */
    const struct legacy_type *pool; /* if it is a key */
    const struct legacy_type *inner;
    uint32_t list_layout;
    unsigned column;
};

enum legacy_role {
    LEGACY_PLAIN,
    LEGACY_NAME,        /* a pool of one text each, which stands for that text */
    LEGACY_OS_THREAD,   /* a pool of names by OS id, which is given the shape of a later thread */
    LEGACY_JAVA_THREAD, /* a pool by Java id, whose first field is an OS thread */
    LEGACY_VM_THREAD,   /* the same by an id of no other use */
    LEGACY_JVM_INFORMATION
};

/* An event type, a pool, or a struct that is stored in place. */
struct legacy_type {
    uint32_t layout;
    enum legacy_role role;
    GArray *fields; /* struct legacy_field, in file order */
    enum legacy_data key;
    bool has_start, has_stack, is_periodic;
    uint32_t first_derived, derived_count; /* the layouts of the events that it gives rise to */
    uint32_t first_derivation;             /* the first of the rows in derived.c that make them */
};

/* The places of a thread's members. */
enum {
    LEGACY_OS_NAME,
    LEGACY_OS_ID,
    LEGACY_JAVA_NAME,
    LEGACY_JAVA_ID,
    LEGACY_GROUP,
    LEGACY_THREAD_MEMBERS
};

struct legacy_types {
    GPtrArray *all;                          /* struct legacy_type */
    struct id_table event_by_id, pool_by_id; /* to the place in `all` + 1 */
    GPtrArray *layouts;
    uint32_t thread_layout, loader_layout;
    const struct legacy_type *os_threads, *java_threads; /* may be NULL */
    bool names_jvm;                                      /* as every JVM's own recorder can */
};

/* False if the declarations are unsound or past a limit; clear the types either way. */
bool legacy_types_plan(struct legacy_types *types, const struct legacy_metadata *metadata);
void legacy_types_clear(struct legacy_types *types);

/* NULL if the id is not declared. */
static inline struct legacy_type *legacy_type_by_id(const struct legacy_types *types,
                                                    const struct id_table *table, uint32_t id)
{
    uint32_t number = id_table_get(table, id, 0);
    return number ? types->all->pdata[number - 1] : NULL;
}

static inline const struct legacy_field *legacy_type_field(const struct legacy_type *type,
                                                           unsigned place)
{
    return &g_array_index(type->fields, struct legacy_field, place);
}

static inline struct layout *legacy_layout(const struct legacy_types *types,
                                           const struct legacy_type *type)
{
    return types->layouts->pdata[type->layout];
}
