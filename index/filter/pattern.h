/* Users' regular expressions: PCRE2 over UTF-8, in which an invalid byte counts as U+FFFD. */
#pragma once

#include "parser/error.h"

/* It never changes, so any thread may use it. */
struct pattern;

enum pattern_syntax {
    PATTERN_REGULAR,
    PATTERN_WORD /* the text itself, in either case */
};

/* On failure `place`, which may be NULL, is the offset in `source` of what is wrong. */
struct pattern *pattern_compile(const char *source, enum pattern_syntax syntax, size_t *place,
                                GError **error);
void pattern_free(struct pattern *pattern);

enum match {
    MATCH_NO,
    MATCH_YES,
    MATCH_FAILED /* it took too many steps to tell; the user must hear of it */
};

/* Searches anywhere in the text, which may hold NUL. Sets `error` with MATCH_FAILED. */
enum match pattern_match(const struct pattern *pattern, const char *text, size_t length,
                         GError **error);

typedef struct pattern Pattern;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)
