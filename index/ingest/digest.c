#include "index/ingest/digest.h"

#include <xxhash.h>

enum {
    WORDS_AT_ONCE = 256
};

static uint64_t digest_record(const struct batch *batch, const struct constant *record,
                              const uint64_t *digests)
{
    const struct layout *layout = batch->layouts->pdata[record->layout];
    const size_t step = layout->shape != SHAPE_ARRAY;
    const struct field *field = layout->fields;
    uint64_t hash = layout->hash;
    uint64_t marks = layout->shape == SHAPE_THREAD ? DIGEST_HOLDS_THREAD : 0;
    for (uint32_t done = 0; done < record->length; done += WORDS_AT_ONCE) {
        const uint64_t *words = &g_array_index(batch->words, uint64_t, record->offset + done);
        uint32_t count = MIN(record->length - done, WORDS_AT_ONCE);
        uint64_t parts[WORDS_AT_ONCE + 1];
        for (uint32_t i = 0; i < count; i++, field += step) {
            parts[i] = field_is_constant(field) ? digests[words[i]] : words[i];
            marks |= field_is_constant(field) ? parts[i] : 0;
        }
        parts[count] = hash;
        hash = XXH3_64bits(parts, (count + 1) * sizeof *parts);
    }
    return (hash & ~DIGEST_HOLDS_THREAD) | (marks & DIGEST_HOLDS_THREAD);
}

static uint64_t digest_text(const struct batch *batch, const struct constant *text)
{
    return XXH3_64bits(batch->text->str + text->offset, text->length) & ~DIGEST_HOLDS_THREAD;
}

uint64_t *digest_constants(const struct batch *batch)
{
    uint64_t *digests = g_new(uint64_t, batch->constants->len);
    digests[0] = 0;
    for (uint32_t id = 1; id < batch->constants->len; id++) {
        const struct constant *constant = &g_array_index(batch->constants, struct constant, id);
        digests[id] = constant->layout == CONSTANT_TEXT ? digest_text(batch, constant)
                                                        : digest_record(batch, constant, digests);
    }
    return digests;
}
