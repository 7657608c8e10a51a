/* Cuts a text file into pieces of whole lines, each of which can be read without the others. */
#pragma once

#include "parser/format.h"
#include "parser/text/plain.h"
#include "parser/text/span.h"

/* Whether the format lets the text be cut after `line`. `rest` is what is known to follow. */
typedef bool cut_test(struct span line, struct span rest);

struct piece {
    enum encoding encoding;
    cut_test *may_cut; /* NULL if any line's end will do */
    uint64_t start, end;
    bool is_last;
    bool is_latest; /* of a growing source: more may come, but all that is there has been cut */
    bool is_quiet;  /* and the source was quiet then */
};

/* The empty piece that the first one follows. It knows the encoding, by the byte-order mark. */
struct piece piece_before_first(struct source *source, cut_test *may_cut);

/* Of a growing source it takes only whole lines, and so it can be empty. */
struct piece piece_next(struct source *source, const struct piece *previous);

/* Moves the reader and its latest piece on. STEP_MORE if there is a new one. */
enum step piece_advance(struct reader *reader, struct piece *piece);

/* Whether `has_record` holds for any piece that is text, from source->searched on. */
bool piece_search(struct source *source, cut_test *may_cut,
                  bool (*has_record)(const struct source *source, const struct piece *piece));

/* Its text, as from plain_text(). NULL if the file has shrunk. On any thread. */
char *piece_load(const struct source *source, const struct piece *piece, size_t *length);

/* Whether it is plainly not text, so that a search for a first record can stop. */
bool piece_is_binary(const struct source *source, const struct piece *piece);
