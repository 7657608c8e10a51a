/* Reads single lines. Any file may hold any of them, so none depends on the kind of file. */
#pragma once

#include "parser/aos/record.h"
#include "parser/text/reader.h"

struct grammar;

struct grammar *grammar_new(void);
void grammar_free(struct grammar *grammar);

struct stamp {
    int64_t clock, ts;
};

/* Takes "CLOCK:NANOS" and the spaces after it, or else nothing. */
bool stamp_take(struct span *line, struct stamp *stamp);

/* Takes a line, and gives it without the blanks at its end. False if there are no more. */
bool line_take(struct span *text, struct span *line);

/*
 * Here and below: what is not understood is RECORD_UNREADABLE if it starts as a record does.
 * Otherwise a message, which is what follows a stamp, is RECORD_MESSAGE.
 */
void grammar_read_message(const struct grammar *grammar, struct span message,
                          struct record *record);

/* For a line with no stamp; RECORD_PROGRAM_TEXT if it is none of ours. */
void grammar_read_line(const struct grammar *grammar, struct span line, struct record *record);

/* Adds the lines at the start of `text` that belong to a RECORD_RATE_UPDATE, and counts them. */
unsigned grammar_take_rates(const struct grammar *grammar, struct span *text,
                            struct record *record);

typedef struct grammar Grammar;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grammar, grammar_free)
