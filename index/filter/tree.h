/* What a compiled filter is made of. Only index/filter/ looks inside. */
#pragma once

#include "index/filter/filter.h"
#include "index/filter/pattern.h"
#include "index/filter/subject.h"

/* One comparison, or one bare word. */
struct test {
    unsigned number; /* its place in filter.tests */
    struct subject subject;
    struct token name, sign, value; /* they point into filter.text */
    GString *text;                  /* of the value */
    bool is_null;                   /* whether the value is the word null */
    struct pattern *pattern;        /* for ~ and for a bare word */
};

enum node_kind {
    NODE_TEST,
    NODE_NOT,
    NODE_AND,
    NODE_OR
};

struct node {
    enum node_kind kind;
    const struct test *test;
    GPtrArray *children; /* struct node; those that walk stacks come last */
    bool walks_stacks;
};

struct filter {
    char *text;
    uint32_t serial;
    GTimeZone *zone;
    GPtrArray *tests; /* struct test, from left to right */
    struct node *root;
    GError *_Atomic *failure; /* the first breach of a match limit: all that ever changes */
};

static inline size_t tree_offset(const struct filter *filter, const struct token *token)
{
    return (size_t)(token->start - filter->text);
}

/* Sets filter->tests and filter->root from filter->text, as far as it gets. */
bool tree_parse(struct filter *filter, struct mistake *mistake);
void tree_clear(struct filter *filter);

/* Whether each name is in the snapshot, and each value suits its name. */
bool tree_check(const struct filter *filter, const struct snapshot *snapshot,
                struct mistake *mistake);
