/* What is wrong with something that the user typed, and where. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct mistake {
    size_t offset, length; /* in bytes of the text; the length is 0 if only the place is known */
    char *message;         /* NULL if there is no mistake */
};

/* Keeps the first mistake, ignores a NULL `mistake`, and returns false. */
bool mistake_set(struct mistake *mistake, size_t offset, size_t length, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void mistake_clear(struct mistake *mistake);

/* Finds the name that a wrong word was most likely meant to be: offer each, then read `name`. */
struct nearest {
    const char *word;
    const char *name; /* borrowed from the offer; NULL while none is near enough */
    size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *name);

/* Adds "; did you mean NAME?" to the message, if there is a near name. */
void mistake_suggest(struct mistake *mistake, const struct nearest *nearest);

typedef struct mistake Mistake;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mistake, mistake_clear)
