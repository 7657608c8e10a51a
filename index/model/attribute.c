#include "index/model/attribute.h"

#include "index/model/describe.h"

enum {
    /* SQLite allows 2,000 columns, and structs that share members multiply quickly. */
    NESTED_NAME_LIMIT = 1000
};

/* Field names may hold dots themselves, so each field that `name` starts with is tried. */
static bool resolve_in(const struct snapshot *snapshot, const struct layout *layout,
                       const char *name, unsigned depth, struct attribute *attribute)
{
    const struct field *field = layout_field(layout, name);
    if (field) {
        attribute->leaf = field;
        attribute->depth = depth;
    }
    for (unsigned i = 0; !field && depth < ATTRIBUTE_DEPTH_LIMIT && i < layout->field_count; i++) {
        const struct field *outer = &layout->fields[i];
        size_t length = strlen(outer->name);
        if (outer->kind != FIELD_STRUCT || strncmp(name, outer->name, length) != 0 ||
            name[length] != '.')
            continue;
        const struct layout *inner = snapshot_struct(snapshot, outer->type_name);
        if (inner && resolve_in(snapshot, inner, name + length + 1, depth + 1, attribute))
            field = outer;
    }
    if (field && depth == 0)
        attribute->field = field;
    else if (field)
        attribute->path[depth - 1] = field->name;
    return field != NULL;
}

bool attribute_resolve(const struct snapshot *snapshot, const struct layout *layout,
                       const char *name, struct attribute *attribute)
{
    *attribute = (struct attribute){0};
    if (resolve_in(snapshot, layout, name, 0, attribute))
        return true;
    if (!g_str_has_suffix(name, "." APPLICATION_MEMBER))
        return false;
    g_autofree char *stack = g_strndup(name, strlen(name) - strlen("." APPLICATION_MEMBER));
    if (!resolve_in(snapshot, layout, stack, 0, attribute))
        return false;
    const struct layout *leaf = snapshot_struct(snapshot, attribute->leaf->type_name);
    attribute->is_application_method = true;
    return leaf && leaf->shape == SHAPE_STACK;
}

static struct value application_method(struct constants *constants, struct value stack)
{
    struct record frames;
    if (value_is_null(stack) || !stack_frames(constants, stack.bits, &frames))
        return (struct value){0};
    for (struct frame frame; stack_next_frame(constants, &frames, &frame);)
        if (method_is_application(constants, frame.method))
            return frame.method;
    return (struct value){0};
}

struct value attribute_read(struct constants *constants, const struct attribute *attribute,
                            uint64_t bits)
{
    struct value value = {attribute->field, bits};
    for (unsigned i = 0; i < attribute->depth; i++)
        value = value_member(constants, value, attribute->path[i]);
    return attribute->is_application_method ? application_method(constants, value) : value;
}

struct listing {
    const struct snapshot *snapshot;
    unsigned depth;
    GArray *names;
    GHashTable *seen;
};

static void list_fields(struct listing *listing, const struct layout *layout,
                        const struct attribute_name *outer, bool is_primary)
{
    for (unsigned i = 0; i < layout->field_count; i++) {
        const struct field *leaf = &layout->fields[i];
        const struct layout *inner =
            leaf->kind == FIELD_STRUCT ? snapshot_struct(listing->snapshot, leaf->type_name) : NULL;
        struct attribute_name entry = {
            .name = outer ? g_strconcat(outer->name, ".", leaf->name, NULL) : g_strdup(leaf->name),
            .field = outer ? outer->field : leaf,
            .leaf = leaf,
            .depth = outer ? outer->depth + 1 : 0};
        bool descends =
            inner && entry.depth < listing->depth && listing->names->len < NESTED_NAME_LIMIT;
        bool gives_way = descends && inner->shape == SHAPE_STRUCT && !layout_field(inner, "name");
        entry.is_primary = is_primary && !gives_way;
        if (g_hash_table_contains(listing->seen, entry.name)) {
            g_free(entry.name);
            continue;
        }
        g_hash_table_add(listing->seen, entry.name);
        g_array_append_val(listing->names, entry);
        if (descends)
            list_fields(listing, inner, &entry, is_primary && gives_way);
    }
}

static void name_clear(struct attribute_name *name)
{
    g_free(name->name);
}

GArray *attribute_names(const struct snapshot *snapshot, const struct event_type *type,
                        unsigned depth)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    struct listing listing = {.snapshot = snapshot,
                              .depth = MIN(depth, ATTRIBUTE_DEPTH_LIMIT),
                              .names = g_array_new(false, false, sizeof(struct attribute_name)),
                              .seen = seen};
    g_array_set_clear_func(listing.names, (GDestroyNotify)name_clear);
    for (unsigned i = 0; i < type->layouts->len; i++)
        list_fields(&listing, type->layouts->pdata[i], NULL, true);
    return listing.names;
}
