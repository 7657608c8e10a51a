#include "tests/support/invention.h"

#include "tests/support/transcript.h"

#include <inttypes.h>

enum {
    VALUE_TYPES = 6,
    POOL_SIZE = 5,
    MOST_ITEMS = 3,
    MOST_CHARACTERS = 12,
    MOST_TYPES = 64
};

struct pool {
    uint64_t keys[POOL_SIZE];
    char *values[POOL_SIZE];
    unsigned size;
};

/* Each value is written to the chunk and spelled out in `line` at once. */
struct sketch {
    struct invention *invention;
    struct recorder *recorder;
    GString *line;
    unsigned first_value_type, first_event_type;
    struct pool pools[MOST_TYPES];
    int64_t ts, dur; /* of the event being written */
};

struct invention *invention_new(uint32_t seed)
{
    struct invention *invention = g_new(struct invention, 1);
    *invention = (struct invention){.random = g_rand_new_with_seed(seed),
                                    .file = g_byte_array_new(),
                                    .lines = g_ptr_array_new_with_free_func(g_free)};
    return invention;
}

void invention_free(struct invention *invention)
{
    g_rand_free(invention->random);
    g_byte_array_unref(invention->file);
    g_ptr_array_unref(invention->lines);
    g_free(invention);
}

static unsigned pick(struct invention *invention, unsigned choices)
{
    return g_rand_int(invention->random) % choices;
}

/* Numbers of every length, and the extremes. */
static uint64_t pick_bits(struct invention *invention)
{
    static const uint64_t extremes[] = {0, UINT64_MAX, INT64_MAX, (uint64_t)INT64_MIN};
    if (pick(invention, 8) == 0)
        return extremes[pick(invention, G_N_ELEMENTS(extremes))];
    uint64_t bits = (uint64_t)g_rand_int(invention->random) << 32;
    bits |= g_rand_int(invention->random);
    return bits >> pick(invention, 64);
}

struct chunk_plan invent_plan(struct invention *invention, int64_t clock_origin)
{
    static const int64_t rates[] = {1000000000, 1000000000, 3392294117, 2400000000, 10000000, 1000};
    int64_t uptime_seconds = pick(invention, 1000);
    struct chunk_plan plan = {.start_ts = clock_origin + uptime_seconds * 1000000000};
    plan.ticks_per_second = rates[pick(invention, G_N_ELEMENTS(rates))];
    plan.start_ticks = uptime_seconds * plan.ticks_per_second;
    plan.duration = pick(invention, 4) ? 1 + pick(invention, 2000000000) : 0;
    plan.zone_offset = ((int)pick(invention, 48) - 24) * 1800;
    plan.chain = pick(invention, 2) ? CHAIN_FORWARD : CHAIN_BACKWARD;
    plan.fixed_width = pick(invention, 4) == 0;
    plan.pads_varints = pick(invention, 2);
    plan.is_unfinished = pick(invention, 4) == 0;
    return plan;
}

static const struct declared_field *field_of(const struct declared_type *type, unsigned place)
{
    return &g_array_index(type->fields, struct declared_field, place);
}

/* It is of a primitive type or of one declared before `limit`, so values cannot be cyclic. */
static void invent_field(struct sketch *sketch, unsigned owner, unsigned limit)
{
    struct invention *invention = sketch->invention;
    const struct declared_type *declared = recorder_type(sketch->recorder, owner);
    unsigned type = pick(invention, PRIMITIVE_COUNT);
    if (limit > sketch->first_value_type && pick(invention, 2))
        type = sketch->first_value_type + pick(invention, limit - sketch->first_value_type);
    unsigned traits = pick(invention, 5) == 0 ? TRAIT_ARRAY : 0;
    if (type >= TYPE_STRING && pick(invention, 2))
        traits |= TRAIT_POOLED;
    bool is_integer = type == TYPE_BYTE || (type >= TYPE_SHORT && type <= TYPE_LONG);
    if (is_integer && declared->role != ROLE_SIMPLE && pick(invention, 2))
        traits |= (unsigned)TRAIT_UNSIGNED << (type == TYPE_LONG ? pick(invention, 3) : 0);
    g_autofree char *name = g_strdup_printf("field%u", declared->fields->len);
    recorder_add_field(sketch->recorder, owner, name, type, traits);
}

static void invent_value_type(struct sketch *sketch, unsigned number)
{
    g_autofree char *name = g_strdup_printf("invented.Value%u", number);
    bool is_simple = pick(sketch->invention, 3) == 0;
    unsigned type = recorder_declare(sketch->recorder, name, is_simple ? ROLE_SIMPLE : ROLE_VALUE);
    for (unsigned left = is_simple ? 1 : 1 + pick(sketch->invention, 4); left > 0; left--)
        invent_field(sketch, type, type);
}

/* The start and the duration may stand anywhere among the fields. */
static void invent_event_type(struct sketch *sketch, unsigned number, unsigned most_fields)
{
    g_autofree char *name = g_strdup_printf("invented.Event%u", number);
    unsigned type = recorder_declare(sketch->recorder, name, ROLE_EVENT);
    unsigned count = pick(sketch->invention, most_fields + 1);
    unsigned start_place = pick(sketch->invention, count + 1);
    unsigned duration_place = pick(sketch->invention, count + 2);
    for (unsigned place = 0; place <= count; place++) {
        if (place == start_place)
            recorder_add_field(sketch->recorder, type, "startTime", TYPE_LONG, TRAIT_MOMENT);
        if (place == duration_place)
            recorder_add_field(sketch->recorder, type, "duration", TYPE_LONG, TRAIT_SPAN);
        if (place < count)
            invent_field(sketch, type, sketch->first_event_type);
    }
}

static void invent_ticks(struct sketch *sketch, const struct declared_field *field)
{
    const struct chunk_plan *plan = &sketch->recorder->plan;
    bool is_moment = field->traits & TRAIT_MOMENT;
    bool is_start = strcmp(field->name, "startTime") == 0;
    bool is_duration = strcmp(field->name, "duration") == 0;
    int64_t ticks =
        (int64_t)(pick_bits(sketch->invention) % (uint64_t)(4 * plan->ticks_per_second));
    ticks -= is_moment ? plan->ticks_per_second : 0;
    int64_t time = (int64_t)((double)ticks / ((double)plan->ticks_per_second / 1e9));
    ticks += is_moment ? plan->start_ticks : 0;
    time += is_moment ? plan->start_ts : 0;
    if (!is_start && !is_duration && pick(sketch->invention, 4) == 0)
        time = ticks = is_moment || pick(sketch->invention, 2) ? INT64_MIN : INT64_MAX;
    sketch->ts = is_start ? time : sketch->ts;
    sketch->dur = is_duration ? time : sketch->dur;
    recorder_put_number(sketch->recorder, (uint64_t)ticks, 8);
    g_string_append_printf(sketch->line, "%" PRId64, time);
}

static void invent_number(struct sketch *sketch, unsigned type, bool is_unsigned)
{
    static const unsigned widths[] = {
        [TYPE_BOOLEAN] = 1, [TYPE_BYTE] = 1, [TYPE_CHAR] = 2,  [TYPE_SHORT] = 2,
        [TYPE_INT] = 4,     [TYPE_LONG] = 8, [TYPE_FLOAT] = 4, [TYPE_DOUBLE] = 8};
    uint64_t mask = UINT64_MAX >> (64 - 8 * widths[type]);
    uint64_t bits = pick_bits(sketch->invention) & mask;
    if (type >= TYPE_CHAR && type <= TYPE_LONG)
        recorder_put_number(sketch->recorder, bits, widths[type]);
    else
        recorder_put_fixed(sketch->recorder, bits, widths[type]);
    if (type >= TYPE_FLOAT)
        g_string_append_printf(sketch->line, "0x%" PRIx64, bits);
    else if (type == TYPE_BOOLEAN)
        g_string_append(sketch->line, bits ? "1" : "0");
    else if (is_unsigned || type == TYPE_CHAR)
        g_string_append_printf(sketch->line, "%" PRIu64 "%s", bits, is_unsigned ? "u" : "");
    else
        g_string_append_printf(sketch->line, "%" PRId64,
                               (int64_t)(bits > mask / 2 ? bits | ~mask : bits));
}

static void invent_characters(struct sketch *sketch)
{
    /* A lone low surrogate goes first only, where it cannot complete a pair. */
    static const gunichar alphabet[] = {'a',    'Z',    0,       0x1b,     0x7f,   0x80,  0xff,
                                        0x20ac, 0xffff, 0x1f600, 0x10ffff, 0xd83d, 0xde00};
    gunichar characters[MOST_CHARACTERS];
    unsigned count = pick(sketch->invention, MOST_CHARACTERS);
    unsigned choices = 1 + pick(sketch->invention, G_N_ELEMENTS(alphabet) - 1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        characters[i] = alphabet[pick(sketch->invention, choices + (i == 0))];
        g_string_append_unichar(text, characters[i]);
    }
    recorder_put_characters(sketch->recorder, characters, count);
    transcribe_text(text->str, text->len, sketch->line);
}

static bool can_be_null(const struct recorder *recorder, unsigned place)
{
    const struct declared_type *type = recorder_type(recorder, place);
    if (type->role != ROLE_SIMPLE)
        return place >= TYPE_STRING;
    const struct declared_field *field = field_of(type, 0);
    return field->traits & TRAIT_ARRAY || can_be_null(recorder, field->type);
}

static uint64_t invent_key(struct sketch *sketch, unsigned type)
{
    const struct pool *pool = &sketch->pools[type];
    unsigned place = pick(sketch->invention, pool->size + can_be_null(sketch->recorder, type));
    g_string_append(sketch->line, place < pool->size ? pool->values[place] : "null");
    return place < pool->size ? pool->keys[place] : UINT64_MAX;
}

static void invent_string(struct sketch *sketch)
{
    unsigned choice = pick(sketch->invention, 8);
    if (choice == 0) {
        recorder_put_fixed(sketch->recorder, 0, 1);
        g_string_append(sketch->line, "null");
    } else if (choice <= 2) {
        recorder_put_pooled_text(sketch->recorder, invent_key(sketch, TYPE_STRING));
    } else {
        invent_characters(sketch);
    }
}

static void invent_struct(struct sketch *sketch, unsigned place);

static void invent_item(struct sketch *sketch, const struct declared_field *field)
{
    if (field->traits & TRAIT_POOLED)
        recorder_put_number(sketch->recorder, invent_key(sketch, field->type), 8);
    else if (field->traits & (TRAIT_MOMENT | TRAIT_SPAN))
        invent_ticks(sketch, field);
    else if (field->type < TYPE_STRING)
        invent_number(sketch, field->type, field->traits & TRAIT_UNSIGNED);
    else if (field->type == TYPE_STRING)
        invent_string(sketch);
    else
        invent_struct(sketch, field->type);
}

static void invent_value(struct sketch *sketch, const struct declared_field *field)
{
    if (!(field->traits & TRAIT_ARRAY)) {
        invent_item(sketch, field);
        return;
    }
    unsigned count = pick(sketch->invention, field->type < TYPE_STRING ? 20 : MOST_ITEMS);
    recorder_put_number(sketch->recorder, count, 4);
    g_string_append_c(sketch->line, '[');
    for (unsigned i = 0; i < count; i++) {
        g_string_append(sketch->line, i > 0 ? "," : "");
        invent_item(sketch, field);
    }
    g_string_append_c(sketch->line, ']');
}

static void invent_struct(struct sketch *sketch, unsigned place)
{
    const struct declared_type *type = recorder_type(sketch->recorder, place);
    if (type->role == ROLE_SIMPLE) {
        invent_value(sketch, field_of(type, 0));
        return;
    }
    for (unsigned i = 0; i < type->fields->len; i++) {
        g_string_append_printf(sketch->line, "%c%s=", i > 0 ? ',' : '{', field_of(type, i)->name);
        invent_value(sketch, field_of(type, i));
    }
    g_string_append_c(sketch->line, '}');
}

/* Keys take all 64 bits, may be 0, and recur in other pools and chunks. */
static void invent_pool(struct sketch *sketch, unsigned type)
{
    struct pool *pool = &sketch->pools[type];
    for (; pool->size < POOL_SIZE; pool->size++) {
        uint64_t high_bits = pick(sketch->invention, 2) ? pick_bits(sketch->invention) << 8 : 0;
        g_string_truncate(sketch->line, 0);
        invent_item(sketch, &(struct declared_field){.name = "", .type = type});
        pool->keys[pool->size] = high_bits | pool->size;
        pool->values[pool->size] = g_strdup(sketch->line->str);
        recorder_end_entry(sketch->recorder, type, pool->keys[pool->size]);
    }
}

static void invent_event(struct sketch *sketch, const struct event_plan *events)
{
    struct invention *invention = sketch->invention;
    struct recorder *recorder = sketch->recorder;
    unsigned type = sketch->first_event_type + pick(invention, events->type_count);
    g_string_assign(sketch->line, recorder_type(recorder, type)->name);
    sketch->dur = 0;
    invent_struct(sketch, type);
    unsigned length = recorder->body->len;
    memset(g_byte_array_set_size(recorder->body, length + events->padding)->data + length, 0xff,
           events->padding);
    recorder_end_event(recorder, type);
    g_ptr_array_add(invention->lines, g_strdup(sketch->line->str));
    invention->last_end = MAX(invention->last_end, sketch->ts + sketch->dur);
    if (pick(invention, 1 + events->event_count / 4) == 0)
        recorder_checkpoint(recorder, pick(invention, recorder->entries->len + 1));
}

void invent_chunk(struct invention *invention, struct chunk_plan plan, struct event_plan events)
{
    g_autoptr(GString) line = g_string_new(NULL);
    struct sketch sketch = {.invention = invention,
                            .recorder = recorder_new(plan, g_rand_int(invention->random)),
                            .line = line};
    sketch.first_value_type = sketch.recorder->types->len;
    sketch.first_event_type = sketch.first_value_type + VALUE_TYPES;
    invention->last_end = plan.start_ts;
    invent_pool(&sketch, TYPE_STRING);
    for (unsigned i = 0; i < VALUE_TYPES; i++) {
        invent_value_type(&sketch, i);
        invent_pool(&sketch, sketch.first_value_type + i);
    }
    for (unsigned i = 0; i < events.type_count; i++)
        invent_event_type(&sketch, i, events.most_fields);
    for (unsigned i = 0; i < events.event_count; i++)
        invent_event(&sketch, &events);
    recorder_finish(sketch.recorder, invention->file);
    for (unsigned type = 0; type < MOST_TYPES; type++)
        for (unsigned i = 0; i < sketch.pools[type].size; i++)
            g_free(sketch.pools[type].values[i]);
}
