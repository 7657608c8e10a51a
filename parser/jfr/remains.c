#include "parser/jfr/remains.h"

#include "parser/jfr/events.h"

/* Offsets count from the chunk's start, and are those of the last record of each kind. */
struct remains {
    uint64_t size, metadata_offset, checkpoint_offset;
    struct jfr_header copy; /* its size is 0 if there is none */
};

static void look_for_copy(struct window *window, uint64_t start, uint64_t record_end,
                          struct remains *remains)
{
    const uint8_t *bytes =
        window_at(window, record_end - JFR_HEADER_BYTES, JFR_HEADER_BYTES, record_end);
    struct jfr_header copy;
    if (bytes && jfr_header_parse(bytes, &copy) && !jfr_header_fault(&copy) &&
        start + copy.size == record_end)
        remains->copy = copy;
}

static struct remains find_remains(const struct source *source, uint64_t start, uint64_t end,
                                   bool fixed_width)
{
    g_auto(Window) window = {.source = source, .read_ahead = JFR_READ_AHEAD};
    struct remains remains = {0};
    struct jfr_record record;
    uint64_t offset = start + JFR_HEADER_BYTES;
    for (; offset < end && jfr_record_at(&window, offset, end, fixed_width, &record);
         offset += record.size) {
        if (record.type == JFR_METADATA_RECORD)
            remains.metadata_offset = offset - start;
        if (record.type == JFR_CHECKPOINT_RECORD)
            remains.checkpoint_offset = offset - start;
        if (record.type == JFR_CHECKPOINT_RECORD && record.size > JFR_HEADER_BYTES)
            look_for_copy(&window, start, offset + record.size, &remains);
    }
    remains.size = offset - start;
    return remains;
}

void jfr_unlock_header(const struct source *source, uint64_t start, uint64_t end,
                       struct jfr_header *header)
{
    struct remains remains = find_remains(source, start, end, header->fixed_width);
    if (remains.copy.size > 0 && (remains.copy.size >= header->size || jfr_header_fault(header)))
        *header = remains.copy;
    header->is_locked = false;
}

bool jfr_salvage_header(const struct source *source, uint64_t start, uint64_t end,
                        struct jfr_header *header)
{
    struct remains remains = find_remains(source, start, end, header->fixed_width);
    header->size = remains.size;
    header->metadata_offset = remains.metadata_offset;
    header->checkpoint_offset = remains.checkpoint_offset;
    header->duration = 0; /* so that the events give it */
    header->is_finished = true;
    return !jfr_header_fault(header);
}
