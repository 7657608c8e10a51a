#include "parser/jfr/metadata.h"

#include "parser/jfr/annotations.h"
#include "parser/type_mask.h"

enum {
    FIELD_COUNT_LIMIT = 4096,
    TYPE_NAME_LIMIT = 1024, /* each field of the type has a copy */
    SIMPLE_DEPTH_LIMIT = 8,
    ZONE_OFFSET_LIMIT = 18 * 3600,
    UNKNOWN_LINE = -1
};

static const struct {
    const char *name;
    enum field_kind kind;
} encodings[] = {
    [JFR_UNKNOWN] = {"", FIELD_STRUCT},      [JFR_BOOLEAN] = {"boolean", FIELD_BOOLEAN},
    [JFR_BYTE] = {"byte", FIELD_INTEGER},    [JFR_FLOAT] = {"float", FIELD_FLOAT},
    [JFR_DOUBLE] = {"double", FIELD_DOUBLE}, [JFR_CHAR] = {"char", FIELD_CHARACTER},
    [JFR_SHORT] = {"short", FIELD_INTEGER},  [JFR_INT] = {"int", FIELD_INTEGER},
    [JFR_LONG] = {"long", FIELD_INTEGER},    [JFR_STRING] = {"java.lang.String", FIELD_TEXT},
    [JFR_STRUCT] = {"", FIELD_STRUCT},
};

/* By short name, since the package differs between releases. */
static const struct {
    const char *name;
    enum shape shape;
} shapes[] = {
    {"Thread", SHAPE_THREAD},        {"StackTrace", SHAPE_STACK},
    {"StackFrame", SHAPE_FRAME},     {"Method", SHAPE_METHOD},
    {"Class", SHAPE_CLASS},          {"ClassLoader", SHAPE_CLASS_LOADER},
    {"OldObject", SHAPE_OLD_OBJECT},
};

/* A type that only this profiler declares. */
static const struct {
    const char *type_name, *profiler;
} profilers[] = {
    {"profiler.Log", "async-profiler"},
    {"datadog.ExecutionSample", "Datadog profiler"},
};

struct declaration {
    struct jfr_metadata *metadata;
    struct jfr_tree *tree;
    const struct jfr_element *element;
    struct jfr_type *type;
    struct layout *layout;
    bool has_sampled_thread;
};

static enum shape shape_of(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        if (strcmp(type_short_name(name), shapes[i].name) == 0)
            return shapes[i].shape;
    return SHAPE_STRUCT;
}

static enum jfr_encoding encoding_of(const char *name, unsigned field_count)
{
    for (enum jfr_encoding encoding = JFR_BOOLEAN; encoding <= JFR_STRING; encoding++)
        if (strcmp(name, encodings[encoding].name) == 0)
            return encoding;
    return field_count > 0 ? JFR_STRUCT : JFR_UNKNOWN;
}

static unsigned count_children(const struct jfr_element *parent, const char *name)
{
    unsigned count = 0;
    for (const struct jfr_element *at = NULL; (at = jfr_next_child(parent, name, at));)
        count++;
    return count;
}

static bool is_true(const char *attribute)
{
    return attribute && strcmp(attribute, "false") != 0;
}

static bool declare_type(const struct declaration *at)
{
    struct jfr_type *type = at->type;
    const char *name = jfr_attribute(at->tree, at->element, "name");
    unsigned field_count = count_children(at->element, "field");
    if (name && strlen(name) > TYPE_NAME_LIMIT)
        at->tree->passed_limit = "1,024 bytes in a type's name";
    if (field_count > FIELD_COUNT_LIMIT)
        at->tree->passed_limit = "4,096 fields in a type";
    if (!name || at->tree->passed_limit)
        return false;
    type->index = at->metadata->layouts->len;
    type->is_event =
        g_strcmp0(jfr_attribute(at->tree, at->element, "superType"), "jdk.jfr.Event") == 0;
    type->encoding = type->is_event ? JFR_STRUCT : encoding_of(name, field_count);
    type->field_count = type->encoding == JFR_STRUCT ? field_count : 0;
    type->fields = g_new0(struct jfr_field, type->field_count);
    type->is_simple = type->field_count == 1 && !type->is_event &&
                      is_true(jfr_attribute(at->tree, at->element, "simpleType"));
    g_ptr_array_add(at->metadata->layouts,
                    layout_new(name, type->is_event ? SHAPE_EVENT : shape_of(name)));
    uint64_t id = (uint64_t)jfr_attribute_number(at->tree, at->element, "id");
    id_table_set(&at->metadata->type_by_id, id, 0, type->index + 1);
    if (id < JFR_SMALL_IDS)
        at->metadata->type_by_small_id[id] = type->index + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(profilers); i++)
        if (strcmp(name, profilers[i].type_name) == 0)
            at->metadata->profiler = profilers[i].profiler;
    return true;
}

static enum jfr_shortcut shortcut_for(const struct jfr_field *field)
{
    if (field->is_array)
        return JFR_NO_SHORTCUT;
    if (field->is_pooled)
        return JFR_ONE_KEY;
    if (field->type->encoding == JFR_BOOLEAN)
        return JFR_ONE_FLAG;
    if (field->type->encoding == JFR_INT)
        return JFR_ONE_INT;
    return field->type->encoding == JFR_LONG ? JFR_ONE_LONG : JFR_NO_SHORTCUT;
}

static bool link_fields(const struct declaration *at)
{
    struct jfr_type *type = at->type;
    const struct jfr_element *element = NULL;
    type->is_all_varints = type->field_count > 0;
    for (unsigned i = 0; i < type->field_count; i++) {
        struct jfr_field *field = &type->fields[i];
        element = jfr_next_child(at->element, "field", element);
        field->type = jfr_type_by_id(at->metadata,
                                     (uint64_t)jfr_attribute_number(at->tree, element, "class"));
        if (!field->type || !jfr_attribute(at->tree, element, "name"))
            return false;
        field->is_pooled = is_true(jfr_attribute(at->tree, element, "constantPool"));
        field->is_array = jfr_attribute_number(at->tree, element, "dimension") > 0;
        field->shortcut = shortcut_for(field);
        bool is_integer = field->type->encoding >= JFR_CHAR && field->type->encoding <= JFR_LONG;
        type->is_all_varints &= !field->is_array && (field->is_pooled || is_integer);
    }
    return true;
}

/* A type that wraps others too deeply, or itself, is read as the struct that it also is. */
static bool limit_wrapping(const struct declaration *at)
{
    const struct jfr_type *inner = at->type;
    for (int depth = 0; inner->is_simple && depth < SIMPLE_DEPTH_LIMIT; depth++)
        inner = inner->fields[0].type;
    at->type->is_simple &= !inner->is_simple;
    return true;
}

/* Says what one item of `type` is, looking through simple types. */
static void describe_item(const struct jfr_metadata *metadata, const struct jfr_type *type,
                          struct field *field)
{
    while (type->is_simple) {
        if (type->fields[0].is_array) {
            field->kind = FIELD_ARRAY;
            return;
        }
        type = type->fields[0].type;
    }
    field->kind = encodings[type->encoding].kind;
    if (field->kind == FIELD_STRUCT)
        field->type_name = jfr_layout(metadata, type)->name;
}

static void describe_number(const struct jfr_annotations *annotations, struct jfr_field *wire,
                            struct field *field)
{
    bool is_time = unit_is_span(annotations->unit) || unit_is_moment(annotations->unit);
    if (field->kind == FIELD_INTEGER) {
        field->unit = annotations->unit;
        wire->ticks = annotations->ticks;
        wire->is_unsigned = annotations->is_unsigned;
        field->has_none = field->is_none_recorded = is_time;
        field->none = is_time ? INT64_MIN : 0;
        if (wire->is_unsigned && !is_time)
            field->kind = FIELD_UNSIGNED;
    } else if (!is_time && (field->kind == FIELD_FLOAT || field->kind == FIELD_DOUBLE)) {
        field->unit = annotations->unit;
    }
}

/* Sentinels that no annotation announces. */
static void describe_sentinel(const struct layout *layout, struct field *field)
{
    bool is_line = layout->shape == SHAPE_FRAME && strcmp(field->name, "lineNumber") == 0;
    bool is_length = strcmp(field->name, "arrayElements") == 0 &&
                     strcmp(type_short_name(layout->name), "OldObjectSample") == 0;
    if (is_line || is_length) {
        field->has_none = field->is_none_recorded = true;
        field->none = is_line ? UNKNOWN_LINE : INT32_MIN;
    }
}

/* Turns the description of an item into that of an array of them. */
static void describe_array(struct jfr_metadata *metadata, struct jfr_field *wire,
                           struct field *field)
{
    g_autofree char *name = g_strconcat(jfr_layout(metadata, wire->type)->name, "[]", NULL);
    struct layout *layout = layout_new(name, SHAPE_ARRAY);
    layout_add_field(layout, field);
    layout_finish(layout);
    wire->array_layout = metadata->layouts->len;
    g_ptr_array_add(metadata->layouts, layout);
    *field = (struct field){.name = field->name,
                            .label = field->label,
                            .description = field->description,
                            .type_name = layout->name,
                            .kind = FIELD_ARRAY};
}

static bool has_field_named(const struct declaration *at, const char *name)
{
    for (const struct jfr_element *f = NULL; (f = jfr_next_child(at->element, "field", f));)
        if (strcmp(jfr_attribute(at->tree, f, "name"), name) == 0)
            return true;
    return false;
}

/* The leading column that a field of an event fills, or COLUMN_FIELDS. */
static unsigned leading_column(const struct declaration *at, const struct jfr_field *wire,
                               const struct field *field)
{
    enum shape shape = field->kind == FIELD_STRUCT ? shape_of(field->type_name) : SHAPE_STRUCT;
    if (field->unit == UNIT_EPOCH_NANOSECONDS && strcmp(field->name, "startTime") == 0)
        return COLUMN_TS;
    if (field->unit == UNIT_NANOSECONDS && strcmp(field->name, "duration") == 0)
        return COLUMN_DUR;
    if (shape == SHAPE_STACK && wire->is_pooled && strcmp(field->name, "stackTrace") == 0)
        return COLUMN_STACK;
    if (shape == SHAPE_THREAD &&
        (strcmp(field->name, "sampledThread") == 0 ||
         (strcmp(field->name, "eventThread") == 0 && !at->has_sampled_thread)))
        return COLUMN_THREAD;
    return COLUMN_FIELDS;
}

static void describe_field(const struct declaration *at, const struct jfr_element *element,
                           struct jfr_field *wire)
{
    struct jfr_annotations annotations = jfr_read_annotations(at->metadata, at->tree, element);
    struct field field = {.name = jfr_attribute(at->tree, element, "name"),
                          .label = annotations.label,
                          .description = annotations.description};
    if (at->type->is_event && !annotations.unit && strcmp(field.name, "startTime") == 0) {
        annotations.unit = UNIT_EPOCH_NANOSECONDS;
        annotations.ticks = JFR_TICKS_MOMENT;
    }
    describe_item(at->metadata, wire->type, &field);
    describe_number(&annotations, wire, &field);
    describe_sentinel(at->layout, &field);
    if (wire->is_array)
        describe_array(at->metadata, wire, &field);
    wire->is_thread = field.kind == FIELD_STRUCT && shape_of(field.type_name) == SHAPE_THREAD;
    wire->column = at->type->is_event ? leading_column(at, wire, &field) : COLUMN_FIELDS;
    if (wire->column < COLUMN_FIELDS && !layout_field_at(at->layout, wire->column))
        layout_add_field_at(at->layout, &field, wire->column);
    else
        wire->column = layout_add_field(at->layout, &field);
}

static void assign_duty(const struct declaration *at)
{
    const char *name = at->layout->name;
    if (strcmp(name, "jdk.JVMInformation") == 0 ||
        strcmp(name, "com.oracle.jdk.JVMInformation") == 0) {
        at->type->duty = JFR_NAMES_JVM;
    } else if (strcmp(name, "jdk.ActiveSetting") == 0 ||
               strcmp(name, "com.oracle.jdk.ActiveSetting") == 0) {
        at->type->duty = JFR_NAMES_SETTING;
        layout_add_field(at->layout, &(struct field){.name = JFR_SETTING_TYPE_FIELD,
                                                     .label = "Event Type",
                                                     .kind = FIELD_TEXT,
                                                     .is_derived = true});
    } else if (strcmp(name, "jdk.OldObjectSample") == 0) {
        at->type->duty = JFR_LOOKS_BACK;
    }
}

static bool describe_type(const struct declaration *declared)
{
    struct declaration copy = *declared;
    const struct declaration *at = &copy;
    copy.has_sampled_thread = at->type->is_event && has_field_named(at, "sampledThread");
    const struct jfr_element *element = NULL;
    for (unsigned i = 0; i < at->type->field_count; i++) {
        element = jfr_next_child(at->element, "field", element);
        describe_field(at, element, &at->type->fields[i]);
    }
    if (at->type->is_event) {
        struct jfr_annotations notes = jfr_read_annotations(at->metadata, at->tree, at->element);
        g_autofree char *category = jfr_category_path(at->tree, &notes);
        at->layout->label = layout_keep(at->layout, notes.label);
        at->layout->description = layout_keep(at->layout, notes.description);
        at->layout->category = layout_keep(at->layout, category);
        assign_duty(at);
    }
    layout_finish(at->layout);
    return true;
}

/* Ids are used before they are declared, so each pass visits every class before the next does. */
static bool read_types(struct jfr_metadata *metadata, struct jfr_tree *tree,
                       const struct jfr_element *parent)
{
    bool (*const passes[])(const struct declaration *) = {declare_type, link_fields, limit_wrapping,
                                                          describe_type};
    metadata->type_count = count_children(parent, "class");
    metadata->types = g_new0(struct jfr_type, metadata->type_count);
    for (size_t pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
        struct declaration at = {.metadata = metadata, .tree = tree};
        for (unsigned i = 0; i < metadata->type_count; i++) {
            at.element = jfr_next_child(parent, "class", at.element);
            at.type = &metadata->types[i];
            at.layout = pass > 0 ? metadata->layouts->pdata[i] : NULL;
            if (!passes[pass](&at))
                return false;
        }
    }
    return true;
}

static int32_t read_zone_offset(const struct jfr_tree *tree, const struct jfr_element *root)
{
    const struct jfr_element *region = jfr_next_child(root, "region", NULL);
    if (!region)
        return 0;
    int64_t seconds = jfr_attribute_number(tree, region, "gmtOffset") / 1000 +
                      jfr_attribute_number(tree, region, "dst") / 1000;
    return ABS(seconds) <= ZONE_OFFSET_LIMIT ? (int32_t)seconds : 0;
}

static struct jfr_metadata *read_tree(struct jfr_tree *tree)
{
    const struct jfr_element *root = &g_array_index(tree->elements, struct jfr_element, 0);
    const struct jfr_element *types = jfr_next_child(root, "metadata", NULL);
    struct jfr_metadata *metadata = g_atomic_rc_box_new0(struct jfr_metadata);
    metadata->layouts = g_ptr_array_new_with_free_func((GDestroyNotify)layout_unref);
    metadata->type_by_id.is_dense = true;
    metadata->type_by_small_id = g_new0(uint32_t, JFR_SMALL_IDS);
    metadata->zone_offset = read_zone_offset(tree, root);
    if (!types || !read_types(metadata, tree, types))
        g_clear_pointer(&metadata, jfr_metadata_unref);
    return metadata;
}

struct jfr_metadata *jfr_metadata_read(struct jfr_cursor *cursor, const char **limit)
{
    g_auto(JfrTree) tree = {0};
    struct jfr_metadata *metadata = jfr_tree_read(&tree, cursor) ? read_tree(&tree) : NULL;
    *limit = tree.passed_limit;
    return metadata;
}

struct jfr_metadata *jfr_metadata_ref(struct jfr_metadata *metadata)
{
    return g_atomic_rc_box_acquire(metadata);
}

static void metadata_clear(struct jfr_metadata *metadata)
{
    for (unsigned i = 0; i < metadata->type_count; i++)
        g_free(metadata->types[i].fields);
    g_free(metadata->types);
    id_table_clear(&metadata->type_by_id);
    g_free(metadata->type_by_small_id);
    g_ptr_array_unref(metadata->layouts);
}

void jfr_metadata_unref(struct jfr_metadata *metadata)
{
    g_atomic_rc_box_release_full(metadata, (GDestroyNotify)metadata_clear);
}
