#include "index/memory/paths.h"

#include "index/model/describe.h"
#include "parser/id_table.h"

#include <inttypes.h>

#define CLASS_DESCRIPTION "Class Name: "

enum {
    LONGEST_PATH = 512,
    SHARED_BY_MANY = 3
};

const char *keep_description(struct constants *constants, struct value value, GStringChunk *strings)
{
    g_autoptr(GString) text = g_string_new(NULL);
    describe_value(constants, value, text);
    return text->len > 0 ? g_string_chunk_insert_const(strings, text->str) : NULL;
}

static const char *member_text(struct constants *constants, struct value value, const char *name,
                               GStringChunk *strings)
{
    return keep_description(constants, value_member(constants, value, name), strings);
}

static int64_t member_number(struct constants *constants, struct value value, const char *name)
{
    return (int64_t)value_member(constants, value, name).bits;
}

/* A static field belongs to the Class object, whose description names the class. */
static struct path_link read_link(struct constants *constants, struct value reference,
                                  GStringChunk *strings)
{
    struct value owner = value_member(constants, reference, "object");
    struct value array = value_member(constants, reference, "array");
    const char *description = member_text(constants, owner, "description", strings);
    const char *field =
        member_text(constants, value_member(constants, reference, "field"), "name", strings);
    struct path_link link = {.owner = member_text(constants, owner, "type", strings),
                             .address = value_member(constants, owner, "address").bits,
                             .skipped = member_number(constants, reference, "skip"),
                             .is_field = field != NULL};
    link.is_static = field && description && g_str_has_prefix(description, CLASS_DESCRIPTION);
    if (link.is_static || !link.owner)
        link.owner = g_string_chunk_insert_const(
            strings, link.is_static ? description + strlen(CLASS_DESCRIPTION) : "(unknown)");
    g_autoptr(GString) text = g_string_new(link.owner);
    if (field)
        g_string_append_printf(text, ".%s", field);
    else if (!value_is_null(array))
        g_string_append_printf(text, ", slot %" PRId64 " of %" PRId64,
                               member_number(constants, array, "index"),
                               member_number(constants, array, "size"));
    link.text = g_string_chunk_insert_const(strings, text->str);
    return link;
}

GArray *path_read(struct constants *constants, struct value object, GStringChunk *strings)
{
    GArray *path = g_array_new(false, false, sizeof(struct path_link));
    for (struct value reference = value_member(constants, object, "referrer");
         !value_is_null(reference) && path->len < LONGEST_PATH;
         reference =
             value_member(constants, value_member(constants, reference, "object"), "referrer")) {
        struct path_link link = read_link(constants, reference, strings);
        g_array_append_val(path, link);
    }
    return path;
}

const char *path_root(struct constants *constants, struct value root, GStringChunk *strings)
{
    static const char *const members[] = {"system", "type", "description"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        const char *part = member_text(constants, root, members[i], strings);
        if (part && strcmp(part, "<unknown>") != 0)
            g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", part);
    }
    return text->len > 0 ? g_string_chunk_insert_const(strings, text->str) : NULL;
}

static const struct path_link *link_at(const struct old_object *object, unsigned place)
{
    return &g_array_index(object->path, struct path_link, place);
}

/* How many paths run through the field of that very object. */
static uint32_t sharers(const struct id_table *counts, const struct path_link *link)
{
    return id_table_get(counts, link->address, g_direct_hash(link->text));
}

static bool is_collection(const struct path_link *link)
{
    return !link->is_static && (!link->is_field || g_str_has_prefix(link->owner, "java.util.") ||
                                g_str_has_prefix(link->owner, "java.lang.ThreadLocal"));
}

/* The insides of a collection, and the chain of a home-made list, are not to blame. */
static bool is_candidate(const struct old_object *object, unsigned place, bool of_application)
{
    const struct path_link *link = link_at(object, place);
    const char *held = place > 0 ? link_at(object, place - 1)->owner : object->class_name;
    return !is_collection(link) && (link->is_static || link->owner != held) &&
           (!of_application ||
            name_is_application((struct text){link->owner, strlen(link->owner)}));
}

/*
 * Leaked objects have fields of their own, so the holder is the nearest field where many paths
 * meet. Failing that it is the nearest that leads to a collection, or else the furthest. What lies
 * beyond a static field only keeps its class loaded.
 */
static const char *find_holder(const struct old_object *object, const struct id_table *counts,
                               bool of_application)
{
    const char *fallback = NULL;
    bool has_met_collection = false;
    bool is_fallback_final = false;
    for (unsigned place = 0; place < object->path->len; place++) {
        const struct path_link *link = link_at(object, place);
        if (is_candidate(object, place, of_application)) {
            if (sharers(counts, link) >= SHARED_BY_MANY)
                return link->text;
            fallback = is_fallback_final ? fallback : link->text;
            is_fallback_final = has_met_collection;
        }
        has_met_collection |= is_collection(link);
        if (link->is_static)
            break;
    }
    return fallback;
}

void paths_blame(const GPtrArray *objects)
{
    struct id_table counts = {0};
    for (unsigned i = 0; i < objects->len; i++) {
        const struct old_object *object = objects->pdata[i];
        for (unsigned place = 0; place < object->path->len; place++) {
            const struct path_link *link = link_at(object, place);
            id_table_set(&counts, link->address, g_direct_hash(link->text),
                         sharers(&counts, link) + 1);
        }
    }
    for (unsigned i = 0; i < objects->len; i++) {
        struct old_object *object = objects->pdata[i];
        object->holder = find_holder(object, &counts, true);
        if (!object->holder)
            object->holder = find_holder(object, &counts, false);
    }
    id_table_clear(&counts);
}
