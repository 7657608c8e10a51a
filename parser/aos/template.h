/*
 * The shape of a line, written as the line is. A space stands for any blanks or none, and:
 *
 *   {name}       a value of that field. Text runs to the template's next character, or to the end.
 *                Spans are written in milliseconds.
 *   {<name}      the same, starting with the character before
 *   {^name}      text that starts where the line does
 *   {name=value} sets the field, and takes nothing
 *   {*}          any text, up to the first place that has all the words that follow
 *   |            a line that fits this far is meant as such a record, whatever follows
 */
#pragma once

#include "parser/aos/record.h"

enum part_kind {
    PART_IS_END,
    PART_IS_WORDS,
    PART_IS_VALUE,
    PART_IS_OVERLAPPING_VALUE,
    PART_IS_HEADING,
    PART_IS_CONSTANT,
    PART_IS_SKIP,
    PART_IS_COMMITMENT
};

struct template_part {
    enum part_kind kind;
    enum slot slot;
    struct span text; /* the words, or the constant */
};

enum {
    MOST_TEMPLATE_PARTS = 20
};

struct line_template {
    struct template_part parts[MOST_TEMPLATE_PARTS];
};

/* Borrows `text`, which must be well formed. */
void template_compile(struct line_template *shape, const char *text);

enum match {
    MATCH_NONE,
    MATCH_START,
    MATCH_WHOLE
};

/* Fills cells of the record as it goes, even if the line turns out not to fit. */
enum match template_match(const struct line_template *shape, struct span line,
                          struct record *record);
