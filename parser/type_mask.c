#include "parser/type_mask.h"

#include <string.h>

struct type_mask *type_mask_new(void)
{
    struct type_mask *mask = g_new(struct type_mask, 1);
    mask->patterns = g_ptr_array_new_with_free_func(g_free);
    return mask;
}

void type_mask_free(struct type_mask *mask)
{
    g_ptr_array_unref(mask->patterns);
    g_free(mask);
}

void type_mask_add(struct type_mask *mask, const char *pattern)
{
    g_ptr_array_add(mask->patterns, g_strdup(pattern));
}

const char *type_short_name(const char *type_name)
{
    const char *dot = strrchr(type_name, '.');
    return dot && dot[1] ? dot + 1 : type_name;
}

bool type_pattern_matches(const char *pattern, const char *type_name)
{
    const char *short_name = type_short_name(type_name);
    if (!strpbrk(pattern, "*?"))
        return strcmp(pattern, type_name) == 0 || strcmp(pattern, short_name) == 0;
    return g_pattern_match_simple(pattern, type_name) ||
           g_pattern_match_simple(pattern, short_name);
}

bool type_mask_has(const struct type_mask *mask, const char *type_name)
{
    for (unsigned i = 0; mask && i < mask->patterns->len; i++)
        if (type_pattern_matches(mask->patterns->pdata[i], type_name))
            return true;
    return !mask;
}
