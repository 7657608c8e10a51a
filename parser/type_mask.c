#include "parser/type_mask.h"

#include "parser/jfr_legacy/names.h"

#include <string.h>

struct type_mask *type_mask_new(void)
{
    struct type_mask *mask = g_new(struct type_mask, 1);
    mask->patterns = g_ptr_array_new_with_free_func(g_free);
    mask->names = g_hash_table_new(g_str_hash, g_str_equal);
    mask->globs = g_hash_table_new(g_str_hash, g_str_equal);
    return mask;
}

void type_mask_free(struct type_mask *mask)
{
    g_hash_table_unref(mask->names);
    g_hash_table_unref(mask->globs);
    g_ptr_array_unref(mask->patterns);
    g_free(mask);
}

static bool is_glob(const char *pattern)
{
    return strpbrk(pattern, "*?");
}

void type_mask_add(struct type_mask *mask, const char *pattern)
{
    char *copy = g_strdup(pattern);
    g_ptr_array_add(mask->patterns, copy);
    g_hash_table_add(is_glob(copy) ? mask->globs : mask->names, copy);
}

static bool is_uri(const char *type_name)
{
    return g_str_has_prefix(type_name, "http://");
}

const char *current_type_name(const char *type_name)
{
    static const char jdk9_prefix[] = "com.oracle.";
    if (g_str_has_prefix(type_name, "com.oracle.jdk."))
        return type_name + strlen(jdk9_prefix);
    const struct legacy_name *known = is_uri(type_name) ? legacy_event_named(type_name) : NULL;
    return known ? known->later : type_name;
}

const char *type_short_name(const char *type_name)
{
    const char *name = current_type_name(type_name);
    const char *last = strrchr(name, is_uri(name) ? '/' : '.');
    return last && last[1] ? last + 1 : name;
}

bool type_pattern_matches(const char *pattern, const char *type_name)
{
    const char *later = current_type_name(type_name);
    const char *names[] = {type_name, later, type_short_name(later)};
    bool has_wildcards = is_glob(pattern);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (has_wildcards ? g_pattern_match_simple(pattern, names[i])
                          : strcmp(pattern, names[i]) == 0)
            return true;
    return false;
}

bool type_mask_has(const struct type_mask *mask, const char *type_name)
{
    if (!mask || g_hash_table_contains(mask->names, type_name) ||
        g_hash_table_contains(mask->names, current_type_name(type_name)) ||
        g_hash_table_contains(mask->names, type_short_name(type_name)))
        return true;
    GHashTableIter globs;
    g_hash_table_iter_init(&globs, mask->globs);
    for (gpointer glob; g_hash_table_iter_next(&globs, &glob, NULL);)
        if (type_pattern_matches(glob, type_name))
            return true;
    return false;
}

bool type_mask_needs(const struct type_mask *mask, const char *type_name)
{
    const char *name = current_type_name(type_name);
    return strcmp(name, "jdk.JVMInformation") == 0 || strcmp(name, "jdk.ActiveSetting") == 0 ||
           type_mask_has(mask, type_name);
}
