/*
 * Makes a usable header for a chunk whose own cannot be trusted, by walking its records. The chunk
 * starts at `start`, and nothing from `end` on belongs to it.
 */
#pragma once

#include "parser/jfr/chunk.h"

/* For a JVM that died while it rewrote the header. Every flush ends with a sound copy of that. */
void jfr_unlock_header(const struct source *source, uint64_t start, uint64_t end,
                       struct jfr_header *header);

/* Makes the header describe the records that are whole. False if no metadata is among them. */
bool jfr_salvage_header(const struct source *source, uint64_t start, uint64_t end,
                        struct jfr_header *header);
