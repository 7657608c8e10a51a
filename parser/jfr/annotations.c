#include "parser/jfr/annotations.h"

#define ANNOTATION_PACKAGE "jdk.jfr."

enum {
    CATEGORY_DEPTH_LIMIT = 16
};

/* An annotation's first row is what it means without a value. */
static const struct {
    const char *name, *value;
    enum unit unit;
    enum jfr_ticks ticks;
} units[] = {
    {"Timespan", "NANOSECONDS", UNIT_NANOSECONDS, JFR_NO_TICKS},
    {"Timespan", "TICKS", UNIT_NANOSECONDS, JFR_TICKS_SPAN},
    {"Timespan", "MICROSECONDS", UNIT_MICROSECONDS, JFR_NO_TICKS},
    {"Timespan", "MILLISECONDS", UNIT_MILLISECONDS, JFR_NO_TICKS},
    {"Timespan", "SECONDS", UNIT_SECONDS, JFR_NO_TICKS},
    {"Timestamp", "MILLISECONDS_SINCE_EPOCH", UNIT_EPOCH_MILLISECONDS, JFR_NO_TICKS},
    {"Timestamp", "NANOSECONDS_SINCE_EPOCH", UNIT_EPOCH_NANOSECONDS, JFR_NO_TICKS},
    {"Timestamp", "TICKS", UNIT_EPOCH_NANOSECONDS, JFR_TICKS_MOMENT},
    {"DataAmount", "BYTES", UNIT_BYTES, JFR_NO_TICKS},
    {"DataAmount", "BITS", UNIT_BITS, JFR_NO_TICKS},
    {"MemoryAmount", "", UNIT_BYTES, JFR_NO_TICKS}, /* in early builds of JDK 9 */
    {"Percentage", "", UNIT_FRACTION, JFR_NO_TICKS},
    {"MemoryAddress", "", UNIT_ADDRESS, JFR_NO_TICKS},
};

static void apply_unit(struct jfr_annotations *annotations, const char *name, const char *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (strcmp(units[i].name, name) == 0 && (!value || strcmp(units[i].value, value) == 0)) {
            annotations->unit = units[i].unit;
            annotations->ticks = units[i].ticks;
            return;
        }
    }
}

static enum unit per_second(enum unit unit)
{
    if (unit == UNIT_BYTES)
        return UNIT_BYTES_PER_SECOND;
    if (unit == UNIT_BITS)
        return UNIT_BITS_PER_SECOND;
    return unit == UNIT_NONE ? UNIT_HERTZ : unit;
}

struct jfr_annotations jfr_read_annotations(const struct jfr_metadata *metadata,
                                            const struct jfr_tree *tree,
                                            const struct jfr_element *element)
{
    struct jfr_annotations annotations = {0};
    bool is_rate = false;
    for (const struct jfr_element *at = NULL; (at = jfr_next_child(element, "annotation", at));) {
        const struct jfr_type *type =
            jfr_type_by_id(metadata, (uint64_t)jfr_attribute_number(tree, at, "class"));
        if (!type || !g_str_has_prefix(jfr_layout(metadata, type)->name, ANNOTATION_PACKAGE))
            continue;
        const char *name = jfr_layout(metadata, type)->name + strlen(ANNOTATION_PACKAGE);
        const char *value = jfr_attribute(tree, at, "value");
        if (strcmp(name, "Label") == 0)
            annotations.label = value;
        else if (strcmp(name, "Description") == 0)
            annotations.description = value;
        else if (strcmp(name, "Category") == 0)
            annotations.category = at;
        else if (strcmp(name, "Unsigned") == 0)
            annotations.is_unsigned = true;
        else if (strcmp(name, "Frequency") == 0)
            is_rate = true;
        else
            apply_unit(&annotations, name, value);
    }
    if (is_rate)
        annotations.unit = per_second(annotations.unit);
    return annotations;
}

char *jfr_category_path(const struct jfr_tree *tree, const struct jfr_annotations *annotations)
{
    if (!annotations->category)
        return NULL;
    GString *path = g_string_new(jfr_attribute(tree, annotations->category, "value"));
    for (int depth = 0; depth < CATEGORY_DEPTH_LIMIT; depth++) {
        char key[sizeof "value-NN"];
        g_snprintf(key, sizeof key, "value-%d", depth);
        const char *part = jfr_attribute(tree, annotations->category, key);
        if (!part)
            break;
        g_string_append(path, path->len > 0 ? " / " : "");
        g_string_append(path, part);
    }
    return g_string_free(path, false);
}
