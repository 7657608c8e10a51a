#include "index/compare/settings.h"

#include "index/query/moment.h"
#include "index/query/repeated.h"

static char *key_of(const char *type, const char *name)
{
    return g_strconcat(current_type_name(type), "#", name, NULL);
}

GHashTable *settings_read(const struct snapshot *snapshot)
{
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GArray) settings = recorded_settings(snapshot);
    for (unsigned i = 0; i < settings->len; i++) {
        const struct recorded_setting *setting =
            &g_array_index(settings, struct recorded_setting, i);
        /* A type counts as enabled if it ever was. */
        if (g_strcmp0(setting_text(table, setting->type, setting->name), "true") != 0)
            g_hash_table_insert(table, key_of(setting->type, setting->name),
                                g_strdup(setting->value));
    }
    return table;
}

const char *setting_text(GHashTable *settings, const char *type, const char *name)
{
    g_autofree char *key = key_of(type, name);
    return g_hash_table_lookup(settings, key);
}

int64_t setting_span(GHashTable *settings, const char *type, const char *name)
{
    const char *text = setting_text(settings, type, name);
    if (!text || !*text)
        return 0;
    g_autoptr(GString) span = g_string_new(text);
    g_string_replace(span, " ", "", 0);
    if (g_ascii_isdigit(text[strlen(text) - 1]))
        g_string_append(span, "ns");
    int64_t nanoseconds;
    return span_parse(span->str, &nanoseconds) ? nanoseconds : 0;
}
