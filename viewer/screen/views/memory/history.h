/* A JVM's levels and its rate of allocation, drawn over time. */
#pragma once

#include "index/memory/allocation.h"
#include "viewer/screen/views/memory/page.h"

struct history {
    GPtrArray *levels;
    struct allocation *allocation;
};

struct history history_compute(struct job *job, uint32_t jvm_id, const struct axis *axis);
void history_clear(struct history *history);

/* Draws the level of that name, or for want of it the heap. */
void history_draw(const struct history *history, const char *level_name, const struct app *app,
                  struct canvas canvas);

/* "-" for NaN. */
struct spelling spell_level(const struct level *level, double value);
