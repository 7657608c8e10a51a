/*
 * Decides whether one value passes one test, leaving aside whether the test is negated. What it
 * finds for a constant, a frame or a method it remembers. For one thread.
 */
#pragma once

#include "index/filter/tree.h"
#include "parser/id_table.h"

struct judge {
    const struct filter *filter;
    struct constants *constants; /* borrowed, and trimmed between values */
    struct id_table known;
    GString *text;
};

struct judge judge_new(const struct filter *filter, struct constants *constants);
void judge_clear(struct judge *judge);

/* A test as it applies to one layout. */
struct question {
    const struct test *test;
    struct attribute attribute;
    long double quantity; /* the test's value in the attribute's unit; NaN if it has none */
};

/* Takes a value of question->attribute.field. */
bool judge_value(struct judge *judge, const struct question *question, uint64_t bits);

/* The same for a constant that is unlikely to come again, and so is not remembered. */
bool judge_value_once(struct judge *judge, const struct question *question, uint64_t id);

bool judge_text(struct judge *judge, const struct test *test, const char *text, size_t length);
