/* What events say about the recording itself. */
#pragma once

#include "parser/jfr/values.h"

/* Each takes an event that is decoded and not yet ended: one that names the JVM, or a setting. */
void jfr_note_provenance(const struct jfr_metadata *metadata, const struct jfr_type *type,
                         struct batch *batch);
void jfr_note_setting(struct jfr_decoder *decoder, const struct jfr_type *type);

/* Call it after the batch's last event. */
void jfr_name_producer(const struct jfr_metadata *metadata, struct batch *batch);
