#include "parser/aos/emitter.h"

#include <math.h>
#include <xxhash.h>

struct emitter emitter_open(struct batch *batch, const struct type_mask *mask)
{
    struct emitter emitter = {.batch = batch};
    for (unsigned type = 0; type < RECORD_TYPES; type++)
        emitter.is_wanted[type] = type_mask_has(mask, record_descriptions[type].name);
    return emitter;
}

void emitter_clear(struct emitter *emitter)
{
    id_table_clear(&emitter->constants);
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

static uint32_t add_text(struct batch *batch, struct span text)
{
    size_t start = batch->text->len;
    append_text(batch->text, text);
    return batch_end_text(batch, start);
}

uint32_t emitter_text(struct emitter *emitter, struct span text)
{
    if (span_is_empty(text))
        return 0;
    uint64_t hash = XXH3_64bits(text.at, span_length(text));
    uint32_t id = id_table_get(&emitter->constants, hash, CONSTANT_TEXT);
    if (!id) {
        id = add_text(emitter->batch, text);
        id_table_set(&emitter->constants, hash, CONSTANT_TEXT, id);
    }
    return id;
}

static uint32_t add_record(struct batch *batch, uint32_t layout, const uint64_t *members,
                           uint32_t count)
{
    size_t start = batch_begin_record(batch, count);
    memcpy(&g_array_index(batch->words, uint64_t, start), members, count * sizeof *members);
    return batch_end_record(batch, layout, start, count);
}

/* A struct of one member, or an array of one item. */
static uint32_t wrap(struct batch *batch, uint32_t layout, uint64_t member)
{
    return add_record(batch, layout, &member, 1);
}

static uint32_t add_method(struct emitter *emitter, const struct method_name *method)
{
    uint64_t class[2];
    uint64_t members[3];
    class[0] = emitter_text(emitter, method->class);
    class[1] = emitter_text(emitter, method->loader);
    members[0] =
        class[0] ? add_record(emitter->batch, LAYOUT_CLASS, class, G_N_ELEMENTS(class)) : 0;
    members[1] = emitter_text(emitter, method->name);
    members[2] = emitter_text(emitter, method->descriptor);
    return add_record(emitter->batch, LAYOUT_METHOD, members, G_N_ELEMENTS(members));
}

/* `hash` is its method_hash(). */
static uint32_t find_method(struct emitter *emitter, const struct method_name *method,
                            uint64_t hash)
{
    uint64_t key = XXH3_64bits_withSeed(method->loader.at, span_length(method->loader), hash);
    uint32_t id = id_table_get(&emitter->constants, key, LAYOUT_METHOD);
    if (!id) {
        id = add_method(emitter, method);
        id_table_set(&emitter->constants, key, LAYOUT_METHOD, id);
    }
    return id;
}

uint32_t emitter_method(struct emitter *emitter, const struct method_name *method)
{
    return find_method(emitter, method, method_hash(method));
}

static uint32_t find_stack(struct emitter *emitter, uint64_t method)
{
    struct batch *batch = emitter->batch;
    uint32_t id = id_table_get(&emitter->constants, method, LAYOUT_STACK);
    if (!id) {
        id = wrap(batch, LAYOUT_STACK,
                  wrap(batch, LAYOUT_FRAMES, wrap(batch, LAYOUT_FRAME, method)));
        id_table_set(&emitter->constants, method, LAYOUT_STACK, id);
    }
    return id;
}

static union row_cell make_cell(struct emitter *emitter, const struct record *record,
                                const struct row *row, enum slot slot)
{
    const struct field *field = &slot_fields[slot];
    const union cell *cell = &record->cells[slot];
    if (!record_has(record, slot))
        return field->kind == FIELD_DOUBLE ? (union row_cell){.real = NAN}
                                           : (union row_cell){.integer = field->none};
    if (!field_is_constant(field))
        return (union row_cell){.integer = cell->integer};
    if (!emitter->is_wanted[record->type])
        return (union row_cell){.constant = 0};
    if (field->kind == FIELD_TEXT)
        return (union row_cell){.constant = emitter_text(emitter, cell->text)};
    uint64_t hash = slot == SLOT_METHOD ? row->method_key : method_hash(&cell->method);
    return (union row_cell){.constant = find_method(emitter, &cell->method, hash)};
}

void emitter_make_row(struct emitter *emitter, const struct record *record, struct row *row)
{
    row->type = record->type;
    if (record_is_foreign(record->type))
        return;
    row->is_baseline = record->type == RECORD_COMPILATION &&
                       span_equals(record->cells[SLOT_COMPILER].text, "baseline");
    row->method_key =
        record_has(record, SLOT_METHOD) ? method_hash(&record->cells[SLOT_METHOD].method) : 0;
    const enum slot *slots = record_descriptions[record->type].slots;
    for (unsigned place = 0; slots[place]; place++)
        row->cells[place] = make_cell(emitter, record, row, slots[place]);
    bool has_stack = record_is_sample(record->type) && emitter->is_wanted[record->type];
    row->stack = has_stack ? find_stack(emitter, row->cells[0].constant) : 0;
}

/* A thread belongs to the batch's JVM, so none is made before a row is known to be of that one. */
static uint32_t find_feedlet(struct emitter *emitter, const struct row *row)
{
    const char *name =
        row->is_baseline ? "Baseline compiler" : record_descriptions[row->type].feedlet;
    uint32_t *id = &emitter->feedlets[row->type][row->is_baseline];
    if (*id || !name)
        return *id;
    uint32_t text = emitter_text(emitter, (struct span){name, name + strlen(name)});
    return *id = wrap(emitter->batch, LAYOUT_THREAD, text);
}

void emitter_add(struct emitter *emitter, const struct row *row, int64_t ts)
{
    struct event_block *block = &emitter->batch->blocks[row->type];
    if (!emitter->is_wanted[row->type]) {
        batch_skip_event(emitter->batch, block);
        return;
    }
    uint64_t *cells = batch_begin_event(emitter->batch, block);
    const enum slot *slots = record_descriptions[row->type].slots;
    size_t stride = block->capacity;
    size_t column = COLUMN_FIELDS;
    cells[COLUMN_TS * stride] = (uint64_t)ts;
    cells[COLUMN_THREAD * stride] = find_feedlet(emitter, row);
    cells[COLUMN_STACK * stride] = row->stack;
    for (unsigned place = 0; slots[place]; place++)
        cells[(slots[place] == SLOT_DURATION ? COLUMN_DUR : column++) * stride] =
            row->cells[place].constant;
    batch_end_event(emitter->batch, block);
}
