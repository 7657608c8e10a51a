#include "parser/jfr/header.h"

#include "parser/cursor.h"

enum {
    FLAG_VARINTS = 1,
    FLAG_LAST = 2,
    STATE_FINISHED = 0,
    STATE_LOCKED = 255
};

bool jfr_header_parse(const uint8_t *bytes, struct jfr_header *header)
{
    if (memcmp(bytes, JFR_MAGIC, sizeof JFR_MAGIC) != 0)
        return false;
    struct cursor cursor = cursor_over(bytes, JFR_HEADER_BYTES);
    cursor_take(&cursor, sizeof JFR_MAGIC);
    header->major = (unsigned)cursor_big_endian(&cursor, 2);
    header->minor = (unsigned)cursor_big_endian(&cursor, 2);
    header->size = cursor_big_endian(&cursor, 8);
    header->checkpoint_offset = cursor_big_endian(&cursor, 8);
    header->metadata_offset = cursor_big_endian(&cursor, 8);
    header->start_ts = (int64_t)cursor_big_endian(&cursor, 8);
    header->duration = (int64_t)cursor_big_endian(&cursor, 8);
    header->start_ticks = (int64_t)cursor_big_endian(&cursor, 8);
    header->ticks_per_second = (int64_t)cursor_big_endian(&cursor, 8);
    header->ticks_per_nanosecond = (double)header->ticks_per_second / 1e9;
    uint64_t state = cursor_big_endian(&cursor, 1);
    uint64_t flags = cursor_big_endian(&cursor, 3);
    header->is_finished = state == STATE_FINISHED;
    header->is_locked = state == STATE_LOCKED;
    header->fixed_width = !(flags & FLAG_VARINTS);
    header->is_last = flags & FLAG_LAST;
    return true;
}

const char *jfr_header_fault(const struct jfr_header *header)
{
    if (header->major != 1 && header->major != 2)
        return "the chunk is of an unknown version";
    if (header->metadata_offset == 0)
        return "the chunk was never finished";
    if (header->size < JFR_HEADER_BYTES || header->size > INT64_MAX / 2 ||
        header->metadata_offset < JFR_HEADER_BYTES || header->metadata_offset >= header->size)
        return "the chunk's header has impossible offsets";
    if (header->ticks_per_second <= 0 || header->start_ts < TS_LEAST ||
        header->start_ts > TS_GREATEST || header->duration < -DUR_GREATEST ||
        header->duration > DUR_GREATEST)
        return "the chunk's header has an impossible clock";
    return NULL;
}
