#include "parser/jfr_legacy/types.h"

#include "parser/jfr_legacy/derived.h"
#include "parser/jfr_legacy/names.h"

enum {
    FIELD_COUNT_LIMIT = 4096,
    STRUCT_DEPTH_LIMIT = 16,
    /* Types share structs and URIs, so a small record could declare any amount. */
    PLAN_BYTES_LIMIT = 32 << 20,
    BYTES_PER_FIELD = 128,
    BYTES_PER_TYPE = 1024,
    UNKNOWN_LINE = -1
};

/* As the file numbers them. Any other is a pool's id. */
enum content {
    CONTENT_PLAIN,
    CONTENT_BYTES,
    CONTENT_EPOCH_MILLISECONDS,
    CONTENT_MILLISECONDS,
    CONTENT_NANOSECONDS,
    CONTENT_TICKS,
    CONTENT_ADDRESS,
    CONTENT_THREAD,
    CONTENT_STACK = 9,
    CONTENT_FRACTION = 11
};

static const enum unit units[] = {
    [CONTENT_BYTES] = UNIT_BYTES,
    [CONTENT_EPOCH_MILLISECONDS] = UNIT_EPOCH_MILLISECONDS,
    [CONTENT_MILLISECONDS] = UNIT_MILLISECONDS,
    [CONTENT_NANOSECONDS] = UNIT_NANOSECONDS,
    [CONTENT_TICKS] = UNIT_NANOSECONDS,
    [CONTENT_ADDRESS] = UNIT_ADDRESS,
    [CONTENT_FRACTION] = UNIT_FRACTION,
};

static const struct field thread_members[LEGACY_THREAD_MEMBERS] = {
    [LEGACY_OS_NAME] = {"osName", "OS Thread Name", .kind = FIELD_TEXT},
    [LEGACY_OS_ID] = {"osThreadId", "OS Thread Id", .kind = FIELD_INTEGER},
    [LEGACY_JAVA_NAME] = {"javaName", "Java Thread Name", .kind = FIELD_TEXT},
    [LEGACY_JAVA_ID] = {"javaThreadId", "Java Thread Id", .kind = FIELD_INTEGER},
    [LEGACY_GROUP] = {"group", "Java Thread Group", .type_name = "jdk.types.ThreadGroup",
                      .kind = FIELD_STRUCT},
};

static const struct field loader_member = {"type", "Type", .type_name = "java.lang.Class",
                                           .kind = FIELD_STRUCT};

struct planner {
    struct legacy_types *types;
    const struct legacy_metadata *metadata;
    size_t bytes;
};

/* The type that fields are being added to. */
struct owner {
    struct legacy_type *type;
    const struct declared_type *declared; /* the event type or pool that it is or lies in */
    const struct legacy_name *known;
    unsigned depth;
};

static bool add_struct(struct planner *planner, struct owner owner, uint32_t index);

static uint32_t add_layout(struct planner *planner, const char *name, enum shape shape)
{
    planner->bytes += BYTES_PER_TYPE + strlen(name);
    g_ptr_array_add(planner->types->layouts, layout_new(name, shape));
    return planner->types->layouts->len - 1;
}

static struct legacy_type *add_type(struct planner *planner, const char *name, enum shape shape)
{
    struct legacy_type *type = g_new0(struct legacy_type, 1);
    type->layout = add_layout(planner, name, shape);
    type->fields = g_array_new(false, false, sizeof(struct legacy_field));
    g_ptr_array_add(planner->types->all, type);
    return type;
}

static const char *unless_empty(const char *text)
{
    return *text ? text : NULL;
}

static void describe_key(const struct legacy_types *types, struct legacy_field *wire,
                         struct field *field)
{
    const struct layout *layout = legacy_layout(types, wire->pool);
    field->kind = wire->pool->role == LEGACY_NAME ? FIELD_TEXT : FIELD_STRUCT;
    wire->is_loader = layout->shape == SHAPE_CLASS && g_str_has_suffix(field->name, "lassLoader");
    if (wire->is_loader)
        layout = types->layouts->pdata[types->loader_layout];
    else if (wire->pool->role != LEGACY_PLAIN)
        layout = types->layouts->pdata[types->thread_layout];
    field->type_name = field->kind == FIELD_STRUCT ? layout->name : NULL;
}

static void describe_number(uint32_t content, struct legacy_field *wire, struct field *field)
{
    enum unit unit = content < G_N_ELEMENTS(units) ? units[content] : UNIT_NONE;
    /* JRockit declares this moment as a span. */
    if (unit == UNIT_MILLISECONDS && strcmp(field->name, "jvmStartTime") == 0)
        unit = UNIT_EPOCH_MILLISECONDS;
    bool is_time = unit_is_span(unit) || unit_is_moment(unit);
    if (!legacy_is_integer(wire->data)) {
        field->kind = wire->data == LEGACY_FLOAT ? FIELD_FLOAT : FIELD_DOUBLE;
        field->unit = is_time ? UNIT_NONE : unit;
        return;
    }
    field->kind = legacy_is_unsigned(wire->data) && !is_time ? FIELD_UNSIGNED : FIELD_INTEGER;
    field->unit = unit;
    wire->is_ticks = content == CONTENT_TICKS;
    field->has_none = field->is_none_recorded = is_time || strcmp(field->name, "lineNumber") == 0;
    if (field->has_none)
        field->none = is_time ? INT64_MIN : UNKNOWN_LINE;
}

/* The file gives such a struct no name, and a name must stand for one set of members. */
static bool describe_struct(struct planner *planner, struct owner owner,
                            const struct declared_field *declared, struct legacy_field *wire)
{
    g_autofree char *name =
        g_strconcat(legacy_layout(planner->types, owner.type)->name, ".", declared->name, NULL);
    owner.known = legacy_struct_named(declared->name);
    owner.type = owner.known ? add_type(planner, owner.known->later, owner.known->shape)
                             : add_type(planner, name, SHAPE_STRUCT);
    wire->inner = owner.type;
    /* With no empty ones, every value takes a byte, and so reading is linear. */
    return add_struct(planner, owner, declared->index) && owner.type->fields->len > 0;
}

static bool describe_item(struct planner *planner, struct owner owner,
                          const struct declared_field *declared, struct legacy_field *wire,
                          struct field *field)
{
    const struct legacy_types *types = planner->types;
    if (legacy_is_integer(wire->data))
        wire->pool = legacy_type_by_id(types, &types->pool_by_id, declared->content);
    if (wire->pool) {
        describe_key(types, wire, field);
    } else if (wire->data == LEGACY_STRUCT) {
        if (!describe_struct(planner, owner, declared, wire))
            return false;
        field->kind = FIELD_STRUCT;
        field->type_name = legacy_layout(types, wire->inner)->name;
    } else if (wire->data == LEGACY_BOOLEAN || legacy_is_text(wire->data)) {
        field->kind = wire->data == LEGACY_BOOLEAN ? FIELD_BOOLEAN : FIELD_TEXT;
    } else {
        describe_number(declared->content, wire, field);
    }
    return true;
}

/* Turns the description of an item into that of a list of them. */
static void describe_list(struct planner *planner, struct legacy_field *wire, struct field *field)
{
    g_autofree char *name = field->type_name ? g_strconcat(field->type_name, "[]", NULL)
                                             : g_strdup_printf("%u.%u[]", field->kind, field->unit);
    wire->list_layout = add_layout(planner, name, SHAPE_ARRAY);
    struct layout *layout = planner->types->layouts->pdata[wire->list_layout];
    layout_add_field(layout, field);
    *field = (struct field){field->name, field->label, field->description, layout->name,
                            .kind = FIELD_ARRAY};
}

static bool declares_field(const struct planner *planner, struct owner owner, const char *name)
{
    struct declared_run run = {0};
    legacy_struct_fields(planner->metadata, owner.declared, owner.declared->struct_index, &run);
    for (uint32_t i = 0; i < MIN(run.count, FIELD_COUNT_LIMIT); i++) {
        const char *declared = legacy_field_at(planner->metadata, run.first + i)->name;
        if (g_strcmp0(legacy_field_name(owner.known, declared), name) == 0)
            return true;
    }
    return false;
}

/* The leading column that a field of an event fills, or else the next free one. */
static unsigned choose_column(const struct planner *planner, struct owner owner,
                              const struct legacy_field *wire, const char *name)
{
    const struct layout *layout = legacy_layout(planner->types, owner.type);
    unsigned column = layout->column_count;
    if (layout->shape != SHAPE_EVENT || !wire->pool || wire->is_list ||
        wire->pool->role == LEGACY_NAME)
        return column;
    if (wire->pool->role == LEGACY_PLAIN) {
        if (legacy_layout(planner->types, wire->pool)->shape == SHAPE_STACK &&
            strcmp(name, "stackTrace") == 0)
            column = COLUMN_STACK;
    } else if (strcmp(name, "sampledThread") == 0 ||
               (strcmp(name, "eventThread") == 0 &&
                !declares_field(planner, owner, "sampledThread"))) {
        column = COLUMN_THREAD;
    }
    return layout_field_at(layout, column) ? layout->column_count : column;
}

/* Applications' events may have fields that are named like an event's own times. */
static char *unclaimed_name(const struct layout *layout, const char *name)
{
    bool is_claimed = layout->shape == SHAPE_EVENT &&
                      (strcmp(name, "startTime") == 0 || strcmp(name, "duration") == 0);
    return g_strconcat(name, is_claimed ? "_" : "", NULL);
}

static bool add_field(struct planner *planner, struct owner owner,
                      const struct declared_field *declared)
{
    struct layout *layout = legacy_layout(planner->types, owner.type);
    const char *later = legacy_field_name(owner.known, declared->name);
    if (!later && declared->data == LEGACY_STRUCT)
        return add_struct(planner, owner, declared->index);
    g_autofree char *name = unclaimed_name(layout, later ? later : declared->name);
    struct field field = {.name = name,
                          .label = unless_empty(declared->label),
                          .description = unless_empty(declared->description)};
    struct legacy_field wire = {.data = declared->data};
    wire.is_list = wire.data == LEGACY_LIST || wire.data == LEGACY_STRUCT_LIST;
    if (wire.data == LEGACY_LIST && declared->index > LEGACY_UTF16)
        return false;
    if (wire.is_list)
        wire.data = wire.data == LEGACY_LIST ? declared->index : LEGACY_STRUCT;
    if (!describe_item(planner, owner, declared, &wire, &field))
        return false;
    if (wire.is_list)
        describe_list(planner, &wire, &field);
    wire.column = choose_column(planner, owner, &wire, name);
    layout_add_field_at(layout, &field, wire.column);
    g_array_append_val(owner.type->fields, wire);
    planner->bytes += field.type_name ? strlen(field.type_name) : 0;
    return layout->field_count <= FIELD_COUNT_LIMIT;
}

static bool add_struct(struct planner *planner, struct owner owner, uint32_t index)
{
    struct declared_run run;
    if (++owner.depth > STRUCT_DEPTH_LIMIT ||
        !legacy_struct_fields(planner->metadata, owner.declared, index, &run))
        return false;
    for (uint32_t i = 0; i < run.count; i++) {
        const struct declared_field *field = legacy_field_at(planner->metadata, run.first + i);
        planner->bytes += BYTES_PER_FIELD + strlen(field->name) + strlen(field->label) +
                          strlen(field->description);
        if (planner->bytes > PLAN_BYTES_LIMIT || !add_field(planner, owner, field))
            return false;
    }
    return planner->bytes <= PLAN_BYTES_LIMIT;
}

static enum legacy_role role_of_pool(const struct planner *planner,
                                     const struct declared_type *declared)
{
    struct declared_run run;
    if (!legacy_struct_fields(planner->metadata, declared, declared->struct_index, &run) ||
        run.count == 0)
        return LEGACY_PLAIN;
    const struct declared_field *first = legacy_field_at(planner->metadata, run.first);
    if (legacy_is_text(first->data) && declared->id == CONTENT_THREAD)
        return LEGACY_OS_THREAD;
    if (legacy_is_text(first->data))
        return run.count == 1 ? LEGACY_NAME : LEGACY_PLAIN;
    if (!legacy_is_integer(first->data) || first->content != CONTENT_THREAD)
        return LEGACY_PLAIN;
    if (strcmp(declared->name, "JavaThread") == 0)
        return LEGACY_JAVA_THREAD;
    return strcmp(declared->name, "VMThread") == 0 ? LEGACY_VM_THREAD : LEGACY_PLAIN;
}

static void declare_pool(struct planner *planner, const struct declared_type *declared)
{
    const struct legacy_name *known = legacy_struct_named(declared->name);
    struct legacy_type *pool = known ? add_type(planner, known->later, known->shape)
                                     : add_type(planner, declared->name, SHAPE_STRUCT);
    pool->key = declared->key;
    pool->role = role_of_pool(planner, declared);
    if (pool->role == LEGACY_OS_THREAD)
        planner->types->os_threads = pool;
    if (pool->role == LEGACY_JAVA_THREAD)
        planner->types->java_threads = pool;
    id_table_set(&planner->types->pool_by_id, declared->id, 0, planner->types->all->len);
}

/* Pools refer to one another, so all are declared first. They lead `types->all`. */
static bool plan_pools(struct planner *planner)
{
    const GArray *pools = planner->metadata->pools;
    for (unsigned i = 0; i < pools->len && planner->bytes <= PLAN_BYTES_LIMIT; i++)
        declare_pool(planner, &g_array_index(pools, struct declared_type, i));
    for (unsigned i = 0; i < planner->types->all->len && i < pools->len; i++) {
        const struct declared_type *declared = &g_array_index(pools, struct declared_type, i);
        struct owner owner = {planner->types->all->pdata[i], declared,
                              .known = legacy_struct_named(declared->name)};
        if (!add_struct(planner, owner, declared->struct_index))
            return false;
        if (owner.type->role < LEGACY_JAVA_THREAD)
            continue;
        const struct legacy_type *threads = legacy_type_field(owner.type, 0)->pool;
        if (!threads || threads->role != LEGACY_OS_THREAD)
            return false;
    }
    return true;
}

/* "HotSpot JVM / vm / gc" for the path "vm/gc/heap". */
static char *category_of(const struct declared_type *declared)
{
    const char *last = strrchr(declared->name, '/');
    g_autofree char *folder = g_strndup(declared->name, last ? (size_t)(last - declared->name) : 0);
    GString *category = g_string_new(declared->producer);
    g_auto(GStrv) parts = g_strsplit(folder, "/", -1);
    for (char **part = parts; *part; part++)
        g_string_append(g_string_append(category, " / "), *part);
    return g_string_free(category, false);
}

static void describe_event(struct planner *planner, const struct declared_type *declared,
                           struct layout *layout)
{
    g_autofree char *category = category_of(declared);
    planner->bytes += strlen(category);
    layout->category = layout_keep(layout, category);
    layout->label = layout_keep(layout, unless_empty(declared->label));
    layout->description = layout_keep(layout, unless_empty(declared->description));
    legacy_add_times(layout, declared->has_start);
}

static bool plan_event(struct planner *planner, const struct declared_type *declared)
{
    static const struct declared_field thread = {"eventThread", "Event Thread", "", LEGACY_U32,
                                                 .content = CONTENT_THREAD};
    static const struct declared_field stack = {"stackTrace", "Stack Trace", "", LEGACY_U64,
                                                .content = CONTENT_STACK};
    g_autofree char *name = g_strconcat(declared->uri, declared->name, NULL);
    struct legacy_type *type = add_type(planner, name, SHAPE_EVENT);
    struct owner owner = {type, declared, .known = legacy_event_named(name)};
    id_table_set(&planner->types->event_by_id, declared->id, 0, planner->types->all->len);
    type->has_start = declared->has_start;
    type->has_stack = declared->has_stack;
    type->is_periodic = declared->is_periodic;
    if (owner.known && strcmp(owner.known->later, "jdk.JVMInformation") == 0) {
        type->role = LEGACY_JVM_INFORMATION;
        planner->types->names_jvm = true;
    }
    describe_event(planner, declared, legacy_layout(planner->types, type));
    legacy_declare_derived(planner->types, type);
    planner->bytes += (size_t)type->derived_count * BYTES_PER_TYPE;
    return (!declared->has_thread || add_field(planner, owner, &thread)) &&
           (!declared->has_stack || add_field(planner, owner, &stack)) &&
           add_struct(planner, owner, declared->struct_index);
}

static void type_free(struct legacy_type *type)
{
    g_array_unref(type->fields);
    g_free(type);
}

bool legacy_types_plan(struct legacy_types *types, const struct legacy_metadata *metadata)
{
    struct planner planner = {.types = types, .metadata = metadata};
    types->all = g_ptr_array_new_with_free_func((GDestroyNotify)type_free);
    types->layouts = g_ptr_array_new_with_free_func((GDestroyNotify)layout_unref);
    g_ptr_array_add(types->layouts, legacy_loss_layout());
    types->thread_layout = add_layout(&planner, "java.lang.Thread", SHAPE_THREAD);
    for (unsigned i = 0; i < LEGACY_THREAD_MEMBERS; i++)
        layout_add_field(types->layouts->pdata[types->thread_layout], &thread_members[i]);
    types->loader_layout = add_layout(&planner, "jdk.types.ClassLoader", SHAPE_CLASS_LOADER);
    layout_add_field(types->layouts->pdata[types->loader_layout], &loader_member);
    if (!plan_pools(&planner))
        return false;
    for (unsigned i = 0; i < metadata->events->len; i++)
        if (!plan_event(&planner, &g_array_index(metadata->events, struct declared_type, i)))
            return false;
    for (unsigned i = 0; i < types->layouts->len; i++)
        layout_finish(types->layouts->pdata[i]);
    return true;
}

void legacy_types_clear(struct legacy_types *types)
{
    g_clear_pointer(&types->all, g_ptr_array_unref);
    g_clear_pointer(&types->layouts, g_ptr_array_unref);
    id_table_clear(&types->event_by_id);
    id_table_clear(&types->pool_by_id);
}
