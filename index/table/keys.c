#include "index/table/keys.h"

#include "index/model/describe.h"
#include "index/query/word_sort.h"

#include <string.h>

enum {
    HELD_BYTES_LIMIT = 8 << 20,
    LOOKAHEAD = 4 /* codes are mostly asked for in order */
};

int key_compare(const struct sort_key *one, const struct sort_key *other)
{
    if (one->is_null || other->is_null)
        return one->is_null - other->is_null;
    if (one->number != other->number)
        return one->number < other->number ? -1 : 1;
    size_t shared = MIN(one->text.length, other->text.length);
    int order = shared ? memcmp(one->text.bytes, other->text.bytes, shared) : 0;
    return order ? order : (one->text.length > shared) - (other->text.length > shared);
}

/* The two zeros are one key. */
static int64_t number_of_real(double real)
{
    return integer_of_word(word_of_real(real == 0 ? 0 : real));
}

double key_real(int64_t number)
{
    return real_of_word(word_of_integer(number));
}

uint64_t key_bits(const struct table_column *column, int64_t number)
{
    return (uint64_t)number ^ (column->domain == DOMAIN_UNSIGNED ? WORD_SIGN : 0);
}

/* Of a value that is not null. */
static int64_t number_of(enum domain domain, struct value value)
{
    if (domain == DOMAIN_INTEGER)
        return value_integer(value);
    if (domain == DOMAIN_UNSIGNED)
        return (int64_t)(value.bits ^ WORD_SIGN);
    if (value.field->kind != FIELD_FLOAT)
        return number_of_real(value_real(value));
    /* value_real() would find the float's shortest digits, which is slow and keeps the order. */
    uint32_t bits = (uint32_t)value.bits;
    float real;
    memcpy(&real, &bits, sizeof real);
    return number_of_real((double)real);
}

/* "Forever" is the longest of spans, as in filters. */
static bool is_null_key(struct value value)
{
    return !value.field || (value_is_null(value) && !value_is_forever(value));
}

struct sort_key key_of_number(struct value value)
{
    if (is_null_key(value))
        return (struct sort_key){.is_null = true};
    return (struct sort_key){.number = number_of(domain_of(value.field), value)};
}

static bool is_whole(const struct table_column *column)
{
    return column->domain == DOMAIN_INTEGER || column->domain == DOMAIN_UNSIGNED;
}

static bool may_hold_null(const struct field *field, const struct packed *packed)
{
    return field->has_none && packed->least <= field->none && field->none <= packed->greatest;
}

static struct sort_key type_key(const struct block_ref *ref)
{
    return (struct sort_key){.text = {ref->type->name, strlen(ref->type->name)}};
}

const struct attribute *key_reader_attribute(struct key_reader *reader, const struct layout *layout)
{
    struct attribute *attribute = g_hash_table_lookup(reader->attributes, layout);
    if (attribute)
        return attribute;
    attribute = g_new(struct attribute, 1);
    if (!table_column_resolve(reader->snapshot, layout, reader->column->name, attribute))
        *attribute = (struct attribute){0};
    g_hash_table_insert(reader->attributes, (gpointer)layout, attribute);
    return attribute;
}

struct key_bounds key_reader_bounds(struct key_reader *reader, const struct block_ref *ref)
{
    const struct table_column *column = reader->column;
    if (column->is_type)
        return (struct key_bounds){true, false, type_key(ref), type_key(ref)};
    const struct attribute *attribute = key_reader_attribute(reader, ref->layout);
    const struct field *field = attribute->field;
    if (!field)
        return (struct key_bounds){true, true, {.is_null = true}, {.is_null = true}};
    if (!is_whole(column) || attribute->depth > 0)
        return (struct key_bounds){0};
    const struct packed *packed = &ref->block->columns[field->column].values;
    int64_t least = number_of(column->domain, (struct value){field, (uint64_t)packed->least});
    int64_t greatest = number_of(column->domain, (struct value){field, (uint64_t)packed->greatest});
    /* The bounds are signed, so those of an unsigned column can wrap. */
    return (struct key_bounds){
        least <= greatest, may_hold_null(field, packed), {.number = least}, {.number = greatest}};
}

struct key_reader *key_reader_new(const struct snapshot *snapshot,
                                  const struct table_column *column)
{
    struct key_reader *reader = g_new0(struct key_reader, 1);
    reader->column = column;
    reader->snapshot = snapshot;
    reader->attributes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    reader->entries = g_array_new(false, false, sizeof(struct key_entry));
    reader->texts = g_string_chunk_new(1 << 16);
    reader->scratch = g_string_new(NULL);
    return reader;
}

void key_reader_free(struct key_reader *reader)
{
    column_close(&reader->view);
    id_table_clear(&reader->entry_by_value);
    g_hash_table_unref(reader->attributes);
    g_array_unref(reader->entries);
    g_string_chunk_free(reader->texts);
    g_string_free(reader->scratch, true);
    g_free(reader);
}

static void forget_entries(struct key_reader *reader)
{
    id_table_empty(&reader->entry_by_value);
    g_array_set_size(reader->entries, 0);
    g_string_chunk_clear(reader->texts);
    reader->held_bytes = 0;
}

void key_reader_open(struct key_reader *reader, const struct scan *scan)
{
    const struct block_ref *ref = scan->ref;
    if (reader->held_bytes > HELD_BYTES_LIMIT)
        forget_entries(reader);
    column_close(&reader->view);
    reader->scan = scan;
    reader->has_nulls = false;
    reader->is_coded = true;
    reader->code_count = 1;
    reader->attribute = *key_reader_attribute(reader, ref->layout);
    const struct field *field = reader->attribute.field;
    if (!field)
        return;
    reader->view = field_is_constant(field) ? column_open_dictionary(ref, ref->block, field->column)
                                            : column_open(ref, ref->block, field->column);
    if (reader->view.dictionary_size > 0)
        reader->code_count = reader->view.dictionary_size;
    else if (field->kind == FIELD_BOOLEAN)
        reader->code_count = 2;
    else if (reader->column->domain == DOMAIN_TEXT)
        reader->code_count = scan->rows.count; /* a number among texts: each row is a code */
    else
        reader->is_coded = false;
}

static uint64_t bits_of_code(const struct key_reader *reader, uint32_t code)
{
    if (reader->view.dictionary_size > 0)
        return column_entry(&reader->view, code);
    if (reader->attribute.field->kind == FIELD_BOOLEAN)
        return code;
    return column_get(&reader->view, rows_at(&reader->scan->rows, code));
}

static struct key_entry make_entry(struct key_reader *reader, uint64_t bits)
{
    struct constants *constants = reader->scan->constants;
    if (reader->column->is_type)
        return (struct key_entry){.key = type_key(reader->scan->ref)};
    struct key_entry entry = {0};
    if (reader->attribute.field)
        entry.value = attribute_read(constants, &reader->attribute, bits);
    entry.key.is_null = is_null_key(entry.value);
    if (entry.key.is_null)
        return entry;
    if (reader->column->domain != DOMAIN_TEXT) {
        entry.key.number = number_of(reader->column->domain, entry.value);
        return entry;
    }
    GString *text = g_string_truncate(reader->scratch, 0);
    describe_value(constants, entry.value, text);
    entry.key.text = (struct text){
        g_string_chunk_insert_len(reader->texts, text->str, (gssize)text->len), text->len};
    reader->held_bytes += text->len;
    return entry;
}

struct key_entry *key_reader_entry(struct key_reader *reader, uint32_t code)
{
    /* A constant means the same in every block; other bits, only within one layout. */
    const struct block_ref *ref = reader->scan->ref;
    bool is_constant = reader->attribute.field && reader->view.dictionary_size > 0;
    uint32_t tag = is_constant ? reader->attribute.depth
                               : ATTRIBUTE_DEPTH_LIMIT + 1 + ref->trace->index +
                                     ref->block->layout * reader->snapshot->trace_count;
    uint64_t bits = reader->attribute.field ? bits_of_code(reader, code) : 0;
    if (is_constant && code + LOOKAHEAD < reader->code_count)
        id_table_prefetch(&reader->entry_by_value, bits_of_code(reader, code + LOOKAHEAD), tag);
    uint32_t number = id_table_get(&reader->entry_by_value, bits, tag);
    if (!number) {
        struct key_entry entry = make_entry(reader, bits);
        number = g_array_append_val(reader->entries, entry)->len;
        id_table_set(&reader->entry_by_value, bits, tag, number);
        reader->held_bytes += sizeof entry + 4 * sizeof(struct id_slot);
    }
    return &g_array_index(reader->entries, struct key_entry, number - 1);
}

static void mark_nulls(struct key_reader *reader, uint32_t count)
{
    const struct field *field = reader->attribute.field;
    bool is_real = field_is_real(field);
    if (!is_real && !may_hold_null(field, &reader->scan->ref->block->columns[field->column].values))
        return;
    reader->has_nulls = true;
    if (is_real) {
        for (uint32_t i = 0; i < count; i++)
            reader->is_null[i] = is_null_key((struct value){field, (uint64_t)reader->cells[i]});
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        reader->is_null[i] = reader->cells[i] == field->none;
}

/* From the bits that were recorded to the numbers of keys. */
static void convert_numbers(struct key_reader *reader, uint32_t count)
{
    const struct table_column *column = reader->column;
    const struct field *field = reader->attribute.field;
    int64_t *cells = reader->cells;
    if (column->domain == DOMAIN_UNSIGNED)
        for (uint32_t i = 0; i < count; i++)
            cells[i] = (int64_t)((uint64_t)cells[i] ^ WORD_SIGN);
    else if (column->domain == DOMAIN_REAL || value_integer((struct value){field, 1}) != 1)
        for (uint32_t i = 0; i < count; i++)
            cells[i] = number_of(column->domain, (struct value){field, (uint64_t)cells[i]});
}

void key_reader_gather(struct key_reader *reader)
{
    const struct rows *rows = &reader->scan->rows;
    if (!reader->attribute.field) {
        memset(reader->cells, 0, rows->count * sizeof *reader->cells);
        return;
    }
    scan_gather(reader->scan, reader->attribute.field->column, (uint64_t *)reader->cells);
    if (!reader->is_coded) {
        mark_nulls(reader, rows->count);
        convert_numbers(reader, rows->count);
    } else if (reader->view.dictionary_size == 0) {
        bool is_flag = reader->attribute.field->kind == FIELD_BOOLEAN;
        for (uint32_t i = 0; i < rows->count; i++)
            reader->cells[i] = is_flag ? reader->cells[i] != 0 : i;
    }
}

void key_reader_gather_numbers(struct key_reader *reader)
{
    key_reader_gather(reader);
    if (!reader->is_coded)
        return;
    for (uint32_t i = 0; i < reader->scan->rows.count; i++) {
        const struct sort_key *key = &key_reader_entry(reader, (uint32_t)reader->cells[i])->key;
        reader->is_null[i] = key->is_null;
        reader->cells[i] = key->number;
    }
    reader->is_coded = false;
    reader->has_nulls = true;
}

struct sort_key key_reader_key(struct key_reader *reader, uint32_t place)
{
    if (reader->is_coded)
        return key_reader_entry(reader, (uint32_t)reader->cells[place])->key;
    if (reader->has_nulls && reader->is_null[place])
        return (struct sort_key){.is_null = true};
    return (struct sort_key){.number = reader->cells[place]};
}

struct value key_reader_value(struct key_reader *reader, uint32_t place)
{
    if (reader->is_coded)
        return key_reader_entry(reader, (uint32_t)reader->cells[place])->value;
    return (struct value){reader->attribute.field,
                          column_get(&reader->view, rows_at(&reader->scan->rows, place))};
}
