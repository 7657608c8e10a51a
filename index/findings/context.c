#include "index/findings/context.h"
#include "index/memory/levels.h"

struct finding *context_report(struct context *context, enum severity severity)
{
    struct finding *finding = finding_new(context->kind, severity);
    finding->jvm_id = context->jvm_id;
    g_ptr_array_add(context->findings, finding);
    return finding;
}

const struct event_type *context_type(const struct context *context, const char *type_name)
{
    const GPtrArray *types = context->snapshot->types;
    for (unsigned i = 0; i < types->len; i++) {
        const struct event_type *type = types->pdata[i];
        if (strcmp(current_type_name(type->name), type_name) == 0 &&
            type_is_of_jvm(type, context->jvm_id))
            return type;
    }
    return NULL;
}

struct type_settings context_settings(const struct context *context, const char *type_name)
{
    const GPtrArray *types = context->snapshot->types;
    struct type_settings settings = {.state = SWITCH_UNKNOWN};
    for (unsigned i = 0; i < types->len && settings.state == SWITCH_UNKNOWN; i++) {
        const struct event_type *type = types->pdata[i];
        if (strcmp(current_type_name(type->name), type_name) == 0)
            settings = recording_settings(context_recording(context), type);
    }
    return settings;
}

bool context_flag_is(struct context *context, const char *name, const char *value)
{
    return g_strcmp0(context_flag(context, name), value) == 0;
}

int context_release(const struct context *context)
{
    enum {
        DECIMAL = 10,
        HOTSPOT_AHEAD = 17 /* JDK 7 and 8 call themselves 24.x and 25.x */
    };
    const char *version = context->jvm->version;
    if (!version)
        return 0;
    version += g_str_has_prefix(version, "1.") ? strlen("1.") : 0;
    int release = (int)MIN(g_ascii_strtoull(version, NULL, DECIMAL), G_MAXINT16);
    bool is_hotspots = g_regex_match_simple("^2[45]\\.\\d+-b\\d", version, 0, 0);
    return is_hotspots ? release - HOTSPOT_AHEAD : release;
}

const char *context_thread(const struct context *context, uint32_t feedlet)
{
    const char *name = feedlet ? snapshot_feedlet(context->snapshot, feedlet)->name : NULL;
    return name && *name ? name : NULL;
}
