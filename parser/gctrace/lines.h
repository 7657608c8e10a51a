/* The grammar of a GCTrace. A line is a record only if all of it fits; the rest is program text. */
#pragma once

#include "parser/text/reader.h"

enum trace_line_kind {
    TRACE_BOOT,       /* id, size */
    TRACE_ALLOCATION, /* id, size, frame */
    TRACE_TYPE,       /* id, TIB */
    TRACE_STORE,      /* source, offset, target */
    TRACE_DEATH,      /* id, stamp */
    TRACE_UNUSED,     /* S, GCB and GCE, which no release prints */
    TRACE_CITATION,   /* where it starts in the text, its length, its hash */
    TRACE_TEXT,       /* where it starts, its length */
    TRACE_BLANK
};

struct trace_line {
    uint64_t numbers[3];
    uint8_t kind; /* enum trace_line_kind */
    char letter;
};

struct trace_lines {
    struct trace_line *lines; /* without the blank ones; free it with g_free() */
    size_t count, blank_count;
};

/* Text without an ending is left out. Lines of the other word size are program text. */
struct trace_lines trace_lines_read(struct span text, unsigned word_bytes);

/* 4 or 8, by the first line that declares an object; 0 if there is none. */
unsigned trace_word_bytes(struct span text);

/* Takes a TRACE_CITATION apart, into "CLASS:NAME(ARGS)RESULT:BCI" and the type. Free both. */
void citation_split(struct span line, char **site, char **type);
