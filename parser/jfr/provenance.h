/* What events say about the recording itself. */
#pragma once

#include "parser/jfr/values.h"

/* Each takes a decoded row: of an event that names the JVM, or of a setting. */
void jfr_note_jvm(struct batch *batch, const struct event_block *block, uint32_t row,
                  bool is_producer);
void jfr_note_setting(struct jfr_decoder *decoder, const struct jfr_type *type, uint32_t row);

/* Call it after the batch's last event. */
void jfr_name_producer(const struct jfr_metadata *metadata, struct batch *batch);
