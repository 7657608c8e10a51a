/* Writes a finished trace again bit by bit, as its producer did. */
#pragma once

#include "tests/support/traces.h"

struct growth;

/*
 * Makes an empty file. A chunk of a recording first gets the header of one without a flush, and
 * then that of each flush once its bytes are there, with a locked one in between.
 */
struct growth *growth_begin(const char *path, GBytes *whole);
void growth_free(struct growth *growth);

/* Writes up to so many more bytes. False if the file was whole already. */
bool growth_advance(struct growth *growth, size_t length);

typedef struct growth Growth;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Growth, growth_free)
