#include "viewer/output/printer.h"

enum {
    EVENT_BYTES_LIMIT = 32 << 20,
    DEPTH_LIMIT = 2048,
    CACHE_BYTES = 16 << 20,
    CACHE_ENTRIES = 256 * 1024,
    /* Longer ones, such as whole stacks, are made of cached parts and would crowd those out. */
    LONGEST_CACHED = 2048
};

void printer_init(struct printer *printer, GString *out, const struct snapshot *snapshot,
                  const struct time_style *time_style, unsigned stack_depth)
{
    *printer = (struct printer){.out = out,
                                .constants = constants_new(snapshot),
                                .time_style = *time_style,
                                .stack_depth = stack_depth,
                                .printed = g_string_new(NULL)};
    printer->openings_by_layout =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev);
}

void printer_clear(struct printer *printer)
{
    constants_free(printer->constants);
    g_hash_table_unref(printer->openings_by_layout);
    id_table_clear(&printer->offset_by_constant);
    g_string_free(printer->printed, true);
}

static void forget_printed(struct printer *printer)
{
    id_table_clear(&printer->offset_by_constant);
    g_string_truncate(printer->printed, 0);
}

void printer_begin_event(struct printer *printer, const struct event *event)
{
    const struct chunk *chunk = event->ref->chunk;
    struct time_style *style = &printer->time_style;
    if (style->zone_offset != chunk->zone_offset || style->clock != chunk->clock) {
        style->zone_offset = chunk->zone_offset;
        style->clock = chunk->clock;
        forget_printed(printer);
    }
    constants_trim(printer->constants);
    printer->event_start = printer->out->len;
}

bool printer_has_room(struct printer *printer, unsigned depth)
{
    bool has_room =
        depth < DEPTH_LIMIT && printer->out->len - printer->event_start < EVENT_BYTES_LIMIT;
    printer->omissions += !has_room;
    return has_room;
}

unsigned printer_item_limit(const struct printer *printer, const struct record *items)
{
    struct record rest = *items;
    struct record first;
    struct value item;
    bool holds_frames = record_next(&rest, &item) && item.field->kind == FIELD_STRUCT &&
                        constants_record(printer->constants, item.bits, &first) &&
                        first.layout->shape == SHAPE_FRAME;
    return holds_frames ? printer->stack_depth : UINT_MAX;
}

static void remember(struct printer *printer, uint64_t id, unsigned depth, size_t start)
{
    if (printer->printed->len > CACHE_BYTES || printer->offset_by_constant.count >= CACHE_ENTRIES)
        forget_printed(printer);
    uint32_t length = (uint32_t)(printer->out->len - start);
    id_table_set(&printer->offset_by_constant, id, depth, (uint32_t)printer->printed->len + 1);
    append_bytes(printer->printed, (const char *)&length, sizeof length);
    append_bytes(printer->printed, printer->out->str + start, length);
}

bool printer_append_constant(struct printer *printer, struct value value, unsigned depth,
                             constant_printer *print)
{
    if (!printer_has_room(printer, depth))
        return false;
    uint32_t found = id_table_get(&printer->offset_by_constant, value.bits, depth);
    if (found) {
        const char *entry = printer->printed->str + found - 1;
        uint32_t length;
        memcpy(&length, entry, sizeof length);
        append_bytes(printer->out, entry + sizeof length, length);
        return true;
    }
    size_t start = printer->out->len;
    uint64_t omissions = printer->omissions;
    print(printer, value, depth);
    if (printer->omissions == omissions && printer->out->len - start <= LONGEST_CACHED)
        remember(printer, value.bits, depth, start);
    return true;
}
