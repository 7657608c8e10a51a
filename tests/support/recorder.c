#include "tests/support/recorder.h"

#include <inttypes.h>
#include <string.h>

enum {
    HEADER_BYTES = 68,
    LONGEST_VARINT = 9,
    METADATA_RECORD = 0,
    CHECKPOINT_RECORD = 1
};

enum string_tag {
    TAG_EMPTY = 1,
    TAG_POOLED,
    TAG_UTF8,
    TAG_UTF16,
    TAG_LATIN1
};

/* These follow the primitives in recorder.types. */
enum {
    TYPE_UNSIGNED = PRIMITIVE_COUNT,
    TYPE_TIMESTAMP,
    TYPE_TIMESPAN
};

static const char *const built_in_names[] = {"boolean",
                                             "byte",
                                             "char",
                                             "short",
                                             "int",
                                             "long",
                                             "float",
                                             "double",
                                             "java.lang.String",
                                             "jdk.jfr.Unsigned",
                                             "jdk.jfr.Timestamp",
                                             "jdk.jfr.Timespan"};

struct entry {
    unsigned type;
    uint64_t key;
    GByteArray *value;
};

struct checkpoint {
    size_t start, link;
};

static unsigned pick(struct recorder *recorder, unsigned choices)
{
    return g_rand_int(recorder->random) % choices;
}

static uint64_t id_of(const struct recorder *recorder, unsigned type)
{
    return recorder->first_id + type * recorder->id_step;
}

struct recorder *recorder_new(struct chunk_plan plan, uint32_t seed)
{
    struct recorder *recorder = g_new(struct recorder, 1);
    *recorder = (struct recorder){
        .plan = plan,
        .random = g_rand_new_with_seed(seed),
        .names = g_string_chunk_new(1024),
        .types = g_array_new(false, false, sizeof(struct declared_type)),
        .chunk = g_byte_array_set_size(g_byte_array_new(), HEADER_BYTES),
        .body = g_byte_array_new(),
        .entries = g_array_new(false, false, sizeof(struct entry)),
        .checkpoints = g_array_new(false, false, sizeof(struct checkpoint)),
    };
    recorder->first_id = 2 + pick(recorder, 200);
    recorder->id_step = pick(recorder, 2) ? 1 : 1 + g_rand_int(recorder->random);
    for (size_t i = 0; i < G_N_ELEMENTS(built_in_names); i++)
        recorder_declare(recorder, built_in_names[i], ROLE_VALUE);
    return recorder;
}

unsigned recorder_declare(struct recorder *recorder, const char *name, enum role role)
{
    struct declared_type type = {g_string_chunk_insert(recorder->names, name), role,
                                 g_array_new(false, false, sizeof(struct declared_field))};
    return g_array_append_val(recorder->types, type)->len - 1;
}

void recorder_add_field(struct recorder *recorder, unsigned type, const char *name,
                        unsigned field_type, unsigned traits)
{
    struct declared_field field = {g_string_chunk_insert(recorder->names, name), field_type,
                                   traits};
    g_array_append_val(recorder_type(recorder, type)->fields, field);
}

static void spell_fixed(uint8_t *out, uint64_t number, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        out[i] = (uint8_t)(number >> 8 * (width - 1 - i));
}

/* Takes exactly `length` bytes, which must be enough. */
static void spell_number(const struct recorder *recorder, uint8_t *out, uint64_t number,
                         unsigned length)
{
    if (recorder->plan.fixed_width) {
        spell_fixed(out, number, length);
        return;
    }
    for (unsigned i = 0; i < length; i++, number >>= 7)
        out[i] = (uint8_t)(i + 1 < length ? number | 0x80 : number);
}

static unsigned choose_length(struct recorder *recorder, uint64_t number, unsigned width)
{
    unsigned length = 1;
    while (length < LONGEST_VARINT && number >> 7 * length)
        length++;
    if (recorder->plan.pads_varints && pick(recorder, 4) == 0)
        length += pick(recorder, LONGEST_VARINT + 1 - length);
    return recorder->plan.fixed_width ? width : length;
}

static uint8_t *extend(GByteArray *bytes, unsigned length)
{
    return g_byte_array_set_size(bytes, bytes->len + length)->data + bytes->len - length;
}

void recorder_put_number(struct recorder *recorder, uint64_t number, unsigned width)
{
    unsigned length = choose_length(recorder, number, width);
    spell_number(recorder, extend(recorder->body, length), number, length);
}

void recorder_put_fixed(struct recorder *recorder, uint64_t number, unsigned width)
{
    spell_fixed(extend(recorder->body, width), number, width);
}

static GArray *split_into_units(const gunichar *characters, size_t count)
{
    GArray *units = g_array_new(false, false, sizeof(gunichar));
    for (size_t i = 0; i < count; i++) {
        gunichar beyond = characters[i] - 0x10000;
        const gunichar pair[] = {0xd800 + (beyond >> 10), 0xdc00 + (beyond & 0x3ff)};
        bool is_pair = characters[i] > 0xffff;
        g_array_append_vals(units, is_pair ? pair : &characters[i], is_pair ? 2 : 1);
    }
    return units;
}

static void put_utf8(struct recorder *recorder, const gunichar *characters, size_t count,
                     bool is_modified)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (is_modified && characters[i] == 0)
            g_string_append(bytes, "\xc0\x80");
        else
            g_string_append_unichar(bytes, characters[i]);
    }
    recorder_put_fixed(recorder, TAG_UTF8, 1);
    recorder_put_number(recorder, bytes->len, 4);
    g_byte_array_append(recorder->body, (const uint8_t *)bytes->str, (unsigned)bytes->len);
}

static void put_units(struct recorder *recorder, const gunichar *units, size_t count)
{
    bool is_latin1 = pick(recorder, 2);
    for (size_t i = 0; i < count; i++)
        is_latin1 &= units[i] <= 0xff;
    recorder_put_fixed(recorder, is_latin1 ? TAG_LATIN1 : TAG_UTF16, 1);
    recorder_put_number(recorder, count, 4);
    for (size_t i = 0; i < count; i++) {
        if (is_latin1)
            recorder_put_fixed(recorder, units[i], 1);
        else
            recorder_put_number(recorder, units[i], 2);
    }
}

void recorder_put_characters(struct recorder *recorder, const gunichar *characters, size_t count)
{
    g_autoptr(GArray) units = split_into_units(characters, count);
    if (count == 0 && pick(recorder, 2))
        recorder_put_fixed(recorder, TAG_EMPTY, 1);
    else if (pick(recorder, 2))
        put_units(recorder, &g_array_index(units, gunichar, 0), units->len);
    else if (pick(recorder, 2))
        put_utf8(recorder, &g_array_index(units, gunichar, 0), units->len, true);
    else
        put_utf8(recorder, characters, count, false);
}

void recorder_put_text(struct recorder *recorder, const char *text)
{
    long count = 0;
    g_autofree gunichar *characters = g_utf8_to_ucs4_fast(text, -1, &count);
    recorder_put_characters(recorder, characters, (size_t)count);
}

void recorder_put_pooled_text(struct recorder *recorder, uint64_t key)
{
    recorder_put_fixed(recorder, TAG_POOLED, 1);
    recorder_put_number(recorder, key, 8);
}

/* Returns where the record's body starts in the chunk. */
static size_t end_record(struct recorder *recorder, uint64_t id)
{
    GByteArray *chunk = recorder->chunk;
    unsigned id_length = choose_length(recorder, id, 8);
    unsigned rest = id_length + recorder->body->len;
    unsigned size_length = choose_length(recorder, rest + LONGEST_VARINT, 4);
    spell_number(recorder, extend(chunk, size_length), size_length + rest, size_length);
    spell_number(recorder, extend(chunk, id_length), id, id_length);
    size_t start = chunk->len;
    g_byte_array_append(chunk, recorder->body->data, recorder->body->len);
    g_byte_array_set_size(recorder->body, 0);
    return start;
}

void recorder_end_event(struct recorder *recorder, unsigned type)
{
    end_record(recorder, id_of(recorder, type));
}

void recorder_end_entry(struct recorder *recorder, unsigned type, uint64_t key)
{
    struct entry entry = {type, key, recorder->body};
    g_array_append_val(recorder->entries, entry);
    recorder->body = g_byte_array_new();
}

static unsigned link_length(const struct recorder *recorder)
{
    return recorder->plan.fixed_width ? 8 : LONGEST_VARINT;
}

/* Neighbours of one type make a pool, so a type can have several pools in one checkpoint. */
static void put_pools(struct recorder *recorder, unsigned first)
{
    const struct entry *entries = &g_array_index(recorder->entries, struct entry, 0);
    unsigned end = recorder->entries->len;
    unsigned pool_count = 0;
    for (unsigned i = first; i < end; i++)
        pool_count += i == first || entries[i].type != entries[i - 1].type;
    recorder_put_number(recorder, pool_count, 4);
    for (unsigned i = first, stop = first; i < end; i++) {
        if (i == stop) {
            while (stop < end && entries[stop].type == entries[i].type)
                stop++;
            recorder_put_number(recorder, id_of(recorder, entries[i].type), 8);
            recorder_put_number(recorder, stop - i, 4);
        }
        recorder_put_number(recorder, entries[i].key, 8);
        g_byte_array_append(recorder->body, entries[i].value->data, entries[i].value->len);
        g_byte_array_unref(entries[i].value);
    }
    g_array_set_size(recorder->entries, first);
}

void recorder_checkpoint(struct recorder *recorder, unsigned count)
{
    recorder_put_number(recorder, (uint64_t)recorder->plan.start_ticks, 8);
    recorder_put_number(recorder, 0, 8);
    struct checkpoint checkpoint = {.start = recorder->chunk->len, .link = recorder->body->len};
    extend(recorder->body, link_length(recorder));
    recorder_put_fixed(recorder, pick(recorder, 2), 1);
    put_pools(recorder, recorder->entries->len - count);
    checkpoint.link += end_record(recorder, CHECKPOINT_RECORD);
    g_array_append_val(recorder->checkpoints, checkpoint);
}

/* Returns where the chain starts. */
static size_t link_checkpoints(struct recorder *recorder)
{
    const struct checkpoint *all = &g_array_index(recorder->checkpoints, struct checkpoint, 0);
    unsigned last = recorder->checkpoints->len - 1;
    enum chain chain = recorder->plan.chain;
    for (unsigned i = 0; i <= last; i++) {
        unsigned next = chain == CHAIN_LOOP ? (i + 1) % (last + 1) : MIN(i + 1, last);
        if (chain == CHAIN_BACKWARD)
            next = MAX(i, 1) - 1;
        spell_number(recorder, recorder->chunk->data + all[i].link, all[next].start - all[i].start,
                     link_length(recorder));
    }
    return all[chain == CHAIN_BACKWARD ? last : 0].start;
}

/* `words` is the name and then keys and values, up to a NULL. Each gets a string of its own. */
static void put_element(struct recorder *recorder, GPtrArray *strings, const char *const *words,
                        unsigned child_count)
{
    for (unsigned i = 0; words[i]; i++) {
        recorder_put_number(recorder, strings->len, 4);
        g_ptr_array_add(strings, g_strdup(words[i]));
        if (i == 0)
            recorder_put_number(recorder, g_strv_length((char **)words) / 2, 4);
    }
    recorder_put_number(recorder, child_count, 4);
}

static char *id_text(const struct recorder *recorder, unsigned type)
{
    return g_strdup_printf("%" PRIu64, id_of(recorder, type));
}

static void put_field(struct recorder *recorder, GPtrArray *strings,
                      const struct declared_field *field)
{
    g_autofree char *id = id_text(recorder, field->type);
    bool is_annotated = field->traits & (TRAIT_UNSIGNED | TRAIT_MOMENT | TRAIT_SPAN);
    put_element(recorder, strings,
                (const char *[]){"field", "name", field->name, "class", id, "dimension",
                                 field->traits & TRAIT_ARRAY ? "1" : "0",
                                 field->traits & TRAIT_POOLED ? "constantPool" : NULL, "true",
                                 NULL},
                is_annotated);
    if (!is_annotated)
        return;
    bool is_unsigned = field->traits & TRAIT_UNSIGNED;
    unsigned time_type = field->traits & TRAIT_MOMENT ? TYPE_TIMESTAMP : TYPE_TIMESPAN;
    g_autofree char *annotation = id_text(recorder, is_unsigned ? TYPE_UNSIGNED : time_type);
    put_element(recorder, strings,
                (const char *[]){"annotation", "class", annotation, is_unsigned ? NULL : "value",
                                 "TICKS", NULL},
                0);
}

static void put_class(struct recorder *recorder, GPtrArray *strings, unsigned place)
{
    static const char *const roles[][2] = {
        [ROLE_SIMPLE] = {"simpleType", "true"}, [ROLE_EVENT] = {"superType", "jdk.jfr.Event"}};
    const struct declared_type *type = recorder_type(recorder, place);
    g_autofree char *id = id_text(recorder, place);
    put_element(recorder, strings,
                (const char *[]){"class", "name", type->name, "id", id, roles[type->role][0],
                                 roles[type->role][1], NULL},
                type->fields->len);
    for (unsigned i = 0; i < type->fields->len; i++)
        put_field(recorder, strings, &g_array_index(type->fields, struct declared_field, i));
}

static void write_metadata(struct recorder *recorder)
{
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *zone = g_strdup_printf("%d", recorder->plan.zone_offset * 1000);
    put_element(recorder, strings, (const char *[]){"root", NULL}, 2);
    put_element(recorder, strings, (const char *[]){"metadata", NULL}, recorder->types->len);
    for (unsigned place = recorder->types->len; place-- > 0;) /* used before they are declared */
        put_class(recorder, strings, place);
    put_element(recorder, strings, (const char *[]){"region", "gmtOffset", zone, NULL}, 0);
    g_autoptr(GByteArray) elements = recorder->body;
    recorder->body = g_byte_array_new();
    for (int i = 0; i < 3; i++)
        recorder_put_number(recorder, 0, 8); /* start, duration and id */
    recorder_put_number(recorder, strings->len, 4);
    for (unsigned i = 0; i < strings->len; i++)
        recorder_put_text(recorder, strings->pdata[i]);
    g_byte_array_append(recorder->body, elements->data, elements->len);
    end_record(recorder, METADATA_RECORD);
}

static void write_header(struct recorder *recorder, size_t metadata_offset)
{
    static const uint8_t magic_and_version[] = {'F', 'L', 'R', 0, 0, 2, 0, 1};
    const struct chunk_plan *plan = &recorder->plan;
    const int64_t numbers[] = {recorder->chunk->len,     (int64_t)link_checkpoints(recorder),
                               (int64_t)metadata_offset, plan->start_ts,
                               plan->duration,           plan->start_ticks,
                               plan->ticks_per_second};
    uint8_t *out = mempcpy(recorder->chunk->data, magic_and_version, sizeof magic_and_version);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++, out += 8)
        spell_fixed(out, (uint64_t)numbers[i], 8);
    spell_fixed(out, plan->is_unfinished ? 1 + pick(recorder, 254) : 0, 1);
    spell_fixed(out + 1, !plan->fixed_width, 3);
}

void recorder_finish(struct recorder *recorder, GByteArray *file)
{
    size_t metadata_offset = recorder->chunk->len;
    write_metadata(recorder);
    recorder_checkpoint(recorder, recorder->entries->len);
    write_header(recorder, metadata_offset);
    g_byte_array_append(file, recorder->chunk->data, recorder->chunk->len);
    for (unsigned i = 0; i < recorder->types->len; i++)
        g_array_unref(recorder_type(recorder, i)->fields);
    g_array_unref(recorder->types);
    g_array_unref(recorder->entries);
    g_array_unref(recorder->checkpoints);
    g_byte_array_unref(recorder->chunk);
    g_byte_array_unref(recorder->body);
    g_string_chunk_free(recorder->names);
    g_rand_free(recorder->random);
    g_free(recorder);
}
