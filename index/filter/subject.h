/* The left side of a test: one of the names that every event has, or a field. */
#pragma once

#include "index/filter/token.h"
#include "index/model/attribute.h"

enum subject_kind {
    SUBJECT_FIELD,
    SUBJECT_TYPE,
    SUBJECT_TS,
    SUBJECT_DUR,
    SUBJECT_THREAD,
    SUBJECT_STACK,
    SUBJECT_ANY_TEXT /* of a bare word */
};

struct subject {
    enum subject_kind kind;
    char *name; /* as it was typed */
};

/* What a bare name means. */
enum subject_kind subject_kind_named(const char *name);

/* A quoted name is always a field's. The caller frees subject.name. */
struct subject subject_from_token(const struct token *token);

/* Whether every event has it, if only as null. */
static inline bool subject_is_built_in(const struct subject *subject)
{
    return subject->kind != SUBJECT_FIELD && !(subject->name && strchr(subject->name, '.'));
}

/* How to read the subject from events of a layout. False if they have no such column. */
bool subject_resolve(const struct subject *subject, const struct snapshot *snapshot,
                     const struct layout *layout, struct attribute *attribute);

/* Appends a field's name so that it is not taken for anything else. */
void subject_append_field(GString *out, const char *name);

/*
 * The names that can be tested, as they would be typed, each once: the built-in ones, then the
 * fields of the chosen types down to the members that `typed` has dots for. Types that have events
 * come first.
 */
GPtrArray *subject_names(const struct snapshot *snapshot, const struct type_mask *types,
                         const char *typed);
