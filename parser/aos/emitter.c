#include "parser/aos/emitter.h"

#include <math.h>
#include <xxhash.h>

/* A tag in emitter.constants, beside CONSTANT_TEXT and the layouts. */
#define METHOD_BY_NAME (CONSTANT_TEXT - 1)

struct emitter emitter_open(struct batch *batch, const struct type_mask *mask)
{
    struct emitter emitter = {.batch = batch, .constants.is_dense = true};
    for (unsigned type = 0; type < RECORD_TYPES; type++)
        emitter.is_wanted[type] = type_mask_has(mask, record_descriptions[type].name);
    return emitter;
}

void emitter_close(struct emitter *emitter)
{
    id_table_clear(&emitter->constants);
    batch_flush(emitter->batch);
}

static GString *append_text(GString *out, struct span text)
{
    if (g_utf8_validate_len(text.at, span_length(text), NULL))
        return g_string_append_len(out, text.at, (gssize)span_length(text));
    for (; text.at < text.end; text.at++)
        g_string_append_unichar(out, (uint8_t)*text.at);
    return out;
}

void emitter_add_property(struct emitter *emitter, struct span key, struct span value)
{
    g_autoptr(GString) key_text = append_text(g_string_new(NULL), key);
    g_autoptr(GString) value_text = append_text(g_string_new(NULL), value);
    batch_add_property(emitter->batch, key_text->str, value_text->str);
}

/* Empty text is null. */
static uint64_t text_constant(struct emitter *emitter, struct span text)
{
    if (span_is_empty(text))
        return 0;
    uint64_t hash = XXH3_64bits(text.at, span_length(text));
    uint32_t id = id_table_get(&emitter->constants, hash, CONSTANT_TEXT);
    if (!id) {
        size_t start = emitter->batch->text->len;
        append_text(emitter->batch->text, text);
        id = batch_end_text(emitter->batch, start);
        id_table_set(&emitter->constants, hash, CONSTANT_TEXT, id);
    }
    return id;
}

static uint64_t record_constant(struct emitter *emitter, uint32_t layout, const uint64_t *members,
                                uint32_t count)
{
    uint64_t hash = XXH3_64bits(members, count * sizeof *members);
    uint32_t id = id_table_get(&emitter->constants, hash, layout);
    if (!id) {
        size_t start = batch_begin_record(emitter->batch, count);
        memcpy(&g_array_index(emitter->batch->words, uint64_t, start), members,
               count * sizeof *members);
        id = batch_end_record(emitter->batch, layout, start, count);
        id_table_set(&emitter->constants, hash, layout, id);
    }
    return id;
}

/* A struct of one member, or an array of one item. */
static uint64_t wrap(struct emitter *emitter, uint32_t layout, uint64_t member)
{
    return record_constant(emitter, layout, &member, 1);
}

static uint64_t make_method(struct emitter *emitter, const struct method_name *method)
{
    uint64_t class[2];
    uint64_t members[3];
    class[0] = text_constant(emitter, method->class);
    class[1] = text_constant(emitter, method->loader);
    members[0] = class[0] ? record_constant(emitter, LAYOUT_CLASS, class, G_N_ELEMENTS(class)) : 0;
    members[1] = text_constant(emitter, method->name);
    members[2] = text_constant(emitter, method->descriptor);
    return record_constant(emitter, LAYOUT_METHOD, members, G_N_ELEMENTS(members));
}

/* One lookup stands for the six that its parts would take. */
static uint64_t method_constant(struct emitter *emitter, const struct method_name *method)
{
    uint64_t key =
        XXH3_64bits_withSeed(method->loader.at, span_length(method->loader), method_hash(method));
    uint32_t id = id_table_get(&emitter->constants, key, METHOD_BY_NAME);
    if (!id) {
        id = (uint32_t)make_method(emitter, method);
        id_table_set(&emitter->constants, key, METHOD_BY_NAME, id);
    }
    return id;
}

static uint64_t feedlet_constant(struct emitter *emitter, const struct record *record)
{
    const char *name = record_descriptions[record->type].feedlet;
    if (record->type == RECORD_COMPILATION &&
        span_equals(record->cells[SLOT_COMPILER].text, "baseline"))
        name = "Baseline compiler";
    if (!name)
        return 0;
    return wrap(emitter, LAYOUT_THREAD,
                text_constant(emitter, (struct span){name, name + strlen(name)}));
}

static uint64_t cell_bits(struct emitter *emitter, const struct record *record, enum slot slot)
{
    const union cell *cell = record_has(record, slot) ? &record->cells[slot] : NULL;
    switch (slot_fields[slot].kind) {
    case FIELD_STRUCT:
        return cell ? method_constant(emitter, &cell->method) : 0;
    case FIELD_TEXT:
        return cell ? text_constant(emitter, cell->text) : 0;
    case FIELD_DOUBLE:
        return (uint64_t)(cell ? cell : &(union cell){.real = NAN})->integer;
    default:
        return (uint64_t)(cell ? cell->integer : slot_fields[slot].none);
    }
}

void emitter_add(struct emitter *emitter, const struct record *record, int64_t ts)
{
    struct event_block *block = &emitter->batch->blocks[record->type];
    if (!emitter->is_wanted[record->type]) {
        batch_skip_event(emitter->batch, block);
        return;
    }
    uint64_t *row = batch_begin_event(emitter->batch, block);
    size_t stride = block->capacity;
    size_t column = COLUMN_FIELDS;
    row[COLUMN_TS * stride] = (uint64_t)ts;
    row[COLUMN_THREAD * stride] = feedlet_constant(emitter, record);
    for (const enum slot *slot = record_descriptions[record->type].slots; *slot; slot++)
        row[(*slot == SLOT_DURATION ? COLUMN_DUR : column++) * stride] =
            cell_bits(emitter, record, *slot);
    if (record_is_sample(record->type)) {
        uint64_t frame = wrap(emitter, LAYOUT_FRAME, row[COLUMN_FIELDS * stride]);
        row[COLUMN_STACK * stride] =
            wrap(emitter, LAYOUT_STACK, wrap(emitter, LAYOUT_FRAMES, frame));
    }
    batch_end_event(emitter->batch, block);
}
