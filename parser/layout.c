#include "parser/layout.h"

#include <string.h>
#include <xxhash.h>

struct layout *layout_new(const char *name, enum shape shape)
{
    struct layout *layout = g_atomic_rc_box_new0(struct layout);
    layout->strings = g_string_chunk_new(256);
    layout->name = layout_keep(layout, name);
    layout->shape = shape;
    layout->column_count = shape == SHAPE_EVENT ? COLUMN_FIELDS : 0;
    return layout;
}

struct layout *layout_ref(struct layout *layout)
{
    return g_atomic_rc_box_acquire(layout);
}

static void layout_clear(struct layout *layout)
{
    g_string_chunk_free(layout->strings);
    g_free(layout->fields);
}

void layout_unref(struct layout *layout)
{
    g_atomic_rc_box_release_full(layout, (GDestroyNotify)layout_clear);
}

const char *layout_keep(struct layout *layout, const char *text)
{
    return text ? g_string_chunk_insert(layout->strings, text) : NULL;
}

void layout_add_field_at(struct layout *layout, const struct field *field, unsigned column)
{
    layout->fields = g_renew(struct field, layout->fields, layout->field_count + 1);
    struct field *copy = &layout->fields[layout->field_count++];
    *copy = *field;
    copy->name = layout_keep(layout, field->name);
    copy->label = layout_keep(layout, field->label);
    copy->description = layout_keep(layout, field->description);
    copy->type_name = layout_keep(layout, field->type_name);
    copy->column = column;
    layout->column_count = MAX(layout->column_count, column + 1);
}

unsigned layout_add_field(struct layout *layout, const struct field *field)
{
    unsigned column = layout->column_count;
    layout_add_field_at(layout, field, column);
    return column;
}

static uint64_t hash_text(const char *text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text, text ? strlen(text) + 1 : 0, seed);
}

void layout_finish(struct layout *layout)
{
    uint64_t hash = hash_text(layout->name, layout->shape * 2U + layout->is_derived);
    for (unsigned i = 0; i < layout->field_count; i++) {
        const struct field *field = &layout->fields[i];
        const int64_t traits[] = {
            field->kind, field->unit,       field->column,          field->has_none,
            field->none, field->is_derived, field->is_none_recorded};
        hash = hash_text(field->type_name, hash_text(field->name, hash));
        hash = XXH3_64bits_withSeed(traits, sizeof traits, hash);
    }
    layout->hash = hash;
}

const struct field *layout_field(const struct layout *layout, const char *name)
{
    for (unsigned i = 0; i < layout->field_count; i++)
        if (strcmp(layout->fields[i].name, name) == 0)
            return &layout->fields[i];
    return NULL;
}

const struct field *layout_field_at(const struct layout *layout, unsigned column)
{
    for (unsigned i = 0; i < layout->field_count; i++)
        if (layout->fields[i].column == column)
            return &layout->fields[i];
    return NULL;
}
