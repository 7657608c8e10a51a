/* A comparison in words, the same for the command, the screen and the picture. */
#pragma once

#include "index/compare/comparison.h"
#include "index/spelling.h"

/* "41.5/s", "12.0 MiB/s", "3.10 ms" or "25.0%"; empty for NAN. */
struct spelling spell_figure(double figure, enum unit unit, enum basis basis);

/* "+35%", "4.2x", "-80%", "new" or "gone"; empty if there is nothing to tell. */
struct spelling spell_growth(const double figures[SIDES]);

/* The unit of the change's figures, for programs: "samples/s", "bytes/s", "ns" or "share". */
struct spelling spell_unit(const struct change *change);

/* Its name, with what sort of name that is unless it shows: "thread pool-*-thread-*". */
char *change_title(const struct change *change);

/* One side's figure or value. */
char *change_value(const struct change *change, enum side side);

/* The change on one line, with its leaf and its caller. */
char *change_sentence(const struct change *change);

/* "2 significant increases, 1 decrease." or "Nothing significant." */
char *comparison_headline(const struct comparison *comparison);

/* What a verdict means, as a sentence. */
const char *verdict_meaning(enum verdict verdict);
