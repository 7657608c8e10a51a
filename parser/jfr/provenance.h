/* What events say about the recording itself. */
#pragma once

#include "parser/jfr/values.h"

/* Each takes a decoded row of the type's block: an event that names the JVM, or a setting. */
void jfr_note_provenance(const struct jfr_metadata *metadata, const struct jfr_type *type,
                         struct batch *batch, uint32_t row);
void jfr_note_setting(struct jfr_decoder *decoder, const struct jfr_type *type, uint32_t row);

/* Call it after the batch's last event. */
void jfr_name_producer(const struct jfr_metadata *metadata, struct batch *batch);
