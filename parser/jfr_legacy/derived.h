/*
 * Where one record of format 0.9 holds what later formats write as several events, those events are
 * derived from it. The record stays as it is, and only it counts as an event of the file.
 */
#pragma once

#include "parser/jfr_legacy/values.h"

/* The first of a chunk's layouts. */
enum {
    LEGACY_LOSS_LAYOUT
};

/* Gives an event's layout its start and, if it has one, its duration. */
void legacy_add_times(struct layout *layout, bool has_duration);

struct layout *legacy_loss_layout(void);

/* Adds the layouts of all that is derived from an event type. */
void legacy_declare_derived(struct legacy_types *types, struct legacy_type *type);

/* Derives from the type's next row, which is decoded into its block but not yet counted. */
void legacy_derive(struct legacy_decoder *decoder, const struct legacy_type *type);

/* Reads a record that tells of a lost buffer. False if it is cut short. */
bool legacy_derive_loss(struct legacy_decoder *decoder, struct cursor body);
