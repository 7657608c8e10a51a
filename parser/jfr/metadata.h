/* A chunk's types: how each is laid out in the file, and the layout that it becomes. */
#pragma once

#include "parser/id_table.h"
#include "parser/jfr/header.h"
#include "parser/jfr/wire.h"

enum jfr_encoding {
    JFR_UNKNOWN, /* no fields, and not a primitive: its values cannot be read */
    JFR_BOOLEAN,
    JFR_BYTE,
    JFR_FLOAT,
    JFR_DOUBLE,
    JFR_CHAR,
    JFR_SHORT,
    JFR_INT,
    JFR_LONG,
    JFR_STRING,
    JFR_STRUCT
};

/* The commonest fields of events are read in line. */
enum jfr_shortcut {
    JFR_NO_SHORTCUT,
    JFR_ONE_LONG,
    JFR_ONE_KEY,
    JFR_ONE_INT,
    JFR_ONE_FLAG
};

struct jfr_field {
    const struct jfr_type *type;
    enum jfr_shortcut shortcut;
    bool is_pooled, is_array, is_unsigned, is_thread;
    enum jfr_ticks ticks;
    uint32_t array_layout;
    unsigned column;
};

/* Events that take more than decoding. */
enum jfr_duty {
    JFR_NO_DUTY,
    JFR_NAMES_JVM,
    JFR_NAMES_SETTING,
    JFR_LOOKS_BACK /* GraalVM's old objects use constants of the chunk in which they were born */
};

struct jfr_type {
    uint32_t index; /* in jfr_metadata.types, and of its layout */
    enum jfr_encoding encoding;
    bool is_event;
    bool is_simple;      /* stands for the value of its one field */
    bool is_all_varints; /* a struct that can be skipped by counting */
    enum jfr_duty duty;
    unsigned field_count;
    struct jfr_field *fields;
};

enum {
    JFR_SMALL_IDS = 1 << 14 /* a JVM numbers its types from 0 up */
};

/* Counted by reference, and shared by chunks whose metadata has the same bytes. */
struct jfr_metadata {
    struct jfr_type *types;
    unsigned type_count;
    struct id_table type_by_id; /* to index + 1 */
    uint32_t *type_by_small_id; /* the same, without a search */
    GPtrArray *layouts;
    int32_t zone_offset;
    const char *profiler; /* the program that declares these types, if it is not the JVM */
};

/* The text field that is added to jdk.ActiveSetting: the name of the type that `id` stands for. */
#define JFR_SETTING_TYPE_FIELD "settingFor"

/* Reads from the record's string table on. NULL if it is damaged, or passes `*limit`. */
struct jfr_metadata *jfr_metadata_read(struct jfr_cursor *cursor, const char **limit);
struct jfr_metadata *jfr_metadata_ref(struct jfr_metadata *metadata);
void jfr_metadata_unref(struct jfr_metadata *metadata);

/* The type's index + 1, or 0 if the id is not declared. */
static inline uint32_t jfr_type_number(const struct jfr_metadata *metadata, uint64_t id)
{
    return G_LIKELY(id < JFR_SMALL_IDS) ? metadata->type_by_small_id[id]
                                        : id_table_get(&metadata->type_by_id, id, 0);
}

/* NULL if the id is not declared. */
static inline const struct jfr_type *jfr_type_by_id(const struct jfr_metadata *metadata,
                                                    uint64_t id)
{
    uint32_t number = jfr_type_number(metadata, id);
    return number ? &metadata->types[number - 1] : NULL;
}

static inline const struct layout *jfr_layout(const struct jfr_metadata *metadata,
                                              const struct jfr_type *type)
{
    return metadata->layouts->pdata[type->index];
}
