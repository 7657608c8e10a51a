#include "parser/jfr/elements.h"

enum {
    ELEMENT_DEPTH_LIMIT = 32,
    ITEM_LIMIT = 1 << 19, /* of strings, and of elements */
    ATTRIBUTE_LIMIT = 1 << 22,
    /* Each use of a string may copy it, so the uses may come to only this many times the record. */
    TEXT_EXPANSION_LIMIT = 64
};

static void pass_limit(struct jfr_tree *tree, struct jfr_cursor *cursor, const char *limit)
{
    if (!jfr_failed(cursor))
        tree->passed_limit = limit;
    cursor_fail(&cursor->bytes);
}

static GPtrArray *read_strings(struct jfr_tree *tree, struct jfr_cursor *cursor)
{
    GPtrArray *strings = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t left = jfr_count(cursor); left > 0 && !jfr_failed(cursor); left--) {
        if (strings->len == ITEM_LIMIT)
            pass_limit(tree, cursor, "524,288 strings");
        g_string_truncate(text, 0);
        jfr_append_string(cursor, cursor_big_endian(&cursor->bytes, 1), text);
        g_ptr_array_add(strings, g_string_chunk_insert(tree->strings, text->str));
    }
    return strings;
}

static char *read_reference(struct jfr_tree *tree, struct jfr_cursor *cursor,
                            const GPtrArray *strings)
{
    uint64_t index = jfr_number(cursor, JFR_INT_BYTES);
    if (index >= strings->len) {
        cursor_fail(&cursor->bytes);
        return NULL;
    }
    tree->text_left -= (int64_t)strlen(strings->pdata[index]);
    if (tree->text_left < 0)
        pass_limit(tree, cursor, "64 times its size in repeated text");
    return strings->pdata[index];
}

static void read_element(struct jfr_tree *tree, struct jfr_cursor *cursor, const GPtrArray *strings,
                         unsigned depth)
{
    if (depth > ELEMENT_DEPTH_LIMIT)
        pass_limit(tree, cursor, "32 levels of nesting");
    if (tree->elements->len == ITEM_LIMIT)
        pass_limit(tree, cursor, "524,288 elements");
    struct jfr_element element = {.name = read_reference(tree, cursor, strings),
                                  .first_attribute = tree->attributes->len};
    element.attribute_count = jfr_count(cursor);
    if (tree->attributes->len / 2 + element.attribute_count > ATTRIBUTE_LIMIT)
        pass_limit(tree, cursor, "4,194,304 attributes");
    for (unsigned i = 0; i < 2 * element.attribute_count && !jfr_failed(cursor); i++)
        g_ptr_array_add(tree->attributes, read_reference(tree, cursor, strings));
    unsigned place = tree->elements->len;
    g_array_append_val(tree->elements, element);
    for (uint32_t left = jfr_count(cursor); left > 0 && !jfr_failed(cursor); left--)
        read_element(tree, cursor, strings, depth + 1);
    g_array_index(tree->elements, struct jfr_element, place).size = tree->elements->len - place;
}

bool jfr_tree_read(struct jfr_tree *tree, struct jfr_cursor *cursor)
{
    tree->text_left = (int64_t)cursor_left(&cursor->bytes) * TEXT_EXPANSION_LIMIT;
    tree->strings = g_string_chunk_new(4096);
    tree->attributes = g_ptr_array_new();
    tree->elements = g_array_new(false, false, sizeof(struct jfr_element));
    g_autoptr(GPtrArray) strings = read_strings(tree, cursor);
    read_element(tree, cursor, strings, 0);
    return !jfr_failed(cursor);
}

void jfr_tree_clear(struct jfr_tree *tree)
{
    g_clear_pointer(&tree->strings, g_string_chunk_free);
    g_clear_pointer(&tree->attributes, g_ptr_array_unref);
    g_clear_pointer(&tree->elements, g_array_unref);
}

const struct jfr_element *jfr_next_child(const struct jfr_element *parent, const char *name,
                                         const struct jfr_element *after)
{
    const struct jfr_element *child = after ? after + after->size : parent + 1;
    for (; child < parent + parent->size; child += child->size)
        if (strcmp(child->name, name) == 0)
            return child;
    return NULL;
}

const char *jfr_attribute(const struct jfr_tree *tree, const struct jfr_element *element,
                          const char *key)
{
    for (unsigned i = 0; i < element->attribute_count; i++) {
        unsigned place = element->first_attribute + 2 * i;
        if (strcmp(tree->attributes->pdata[place], key) == 0)
            return tree->attributes->pdata[place + 1];
    }
    return NULL;
}

int64_t jfr_attribute_number(const struct jfr_tree *tree, const struct jfr_element *element,
                             const char *key)
{
    const char *text = jfr_attribute(tree, element, key);
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}
