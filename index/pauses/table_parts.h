/* What the tables of this folder have in common. */
#pragma once

#include "index/pauses/pauses.h"
#include "index/pauses/tables.h"
#include "index/sql/columns.h"

#define JVM_ID COUNT("jvm_id", "its JVM")
#define TABLE(name, description, columns, fill)                                           \
    {                                                                                     \
        name, description, columns, G_N_ELEMENTS(columns), meanings_add_pause_types, fill \
    }

static inline struct pause_query query_of(const struct sql_subject *subject, enum pause_kind kind,
                                          uint32_t jvm_id)
{
    return (struct pause_query){subject->snapshot, subject->selection, kind, jvm_id,
                                subject->progress};
}
