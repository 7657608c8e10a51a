#include "index/findings/names.h"

#include "index/findings/context.h"
#include "index/model/describe.h"

enum {
    MOST_REMEMBERED = 1 << 17, /* of each kind; past that they are forgotten, and spelled again */
    MOST_TEXT_BYTES = 24 << 20
};

struct names {
    GHashTable *texts; /* each once */
    size_t text_bytes;
    GHashTable *text_by_id, *site_by_method, *site_by_stack;
    GString *scratch;
};

struct names *names_new(void)
{
    struct names *names = g_new0(struct names, 1);
    names->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    names->text_by_id = g_hash_table_new(NULL, NULL);
    names->site_by_method = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    names->site_by_stack = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    names->scratch = g_string_new(NULL);
    return names;
}

void names_free(struct names *names)
{
    g_hash_table_unref(names->texts);
    g_hash_table_unref(names->text_by_id);
    g_hash_table_unref(names->site_by_method);
    g_hash_table_unref(names->site_by_stack);
    g_string_free(names->scratch, true);
    g_free(names);
}

static const char *keep_scratch(struct names *names)
{
    char *kept = g_hash_table_lookup(names->texts, names->scratch->str);
    if (kept)
        return kept;
    if (names->text_bytes > MOST_TEXT_BYTES)
        return "(one of too many to tell apart)";
    names->text_bytes += names->scratch->len + 4 * sizeof kept;
    kept = g_strdup(names->scratch->str);
    g_hash_table_add(names->texts, kept);
    return kept;
}

const char *context_keep(struct context *context, const char *text)
{
    g_string_assign(context->names->scratch, text);
    return keep_scratch(context->names);
}

static void remember(GHashTable *table, uint64_t id, gconstpointer value)
{
    if (g_hash_table_size(table) >= MOST_REMEMBERED)
        g_hash_table_remove_all(table);
    g_hash_table_insert(table, GSIZE_TO_POINTER(id), (gpointer)value);
}

const char *context_text(struct context *context, struct value value)
{
    struct names *names = context->names;
    if (value_is_null(value))
        return NULL;
    bool has_id = field_is_constant(value.field);
    const char *text =
        has_id ? g_hash_table_lookup(names->text_by_id, GSIZE_TO_POINTER(value.bits)) : NULL;
    if (text)
        return text;
    describe_value(context->constants, value, g_string_truncate(names->scratch, 0));
    text = keep_scratch(names);
    if (has_id)
        remember(names->text_by_id, value.bits, text);
    return text;
}

static struct location site_of_frame(struct context *context, const struct frame *frame)
{
    struct names *names = context->names;
    const struct location *known =
        g_hash_table_lookup(names->site_by_method, GSIZE_TO_POINTER(frame->method.bits));
    struct location site = known ? *known : (struct location){0};
    if (!known) {
        describe_method(context->constants, frame->method, false,
                        g_string_truncate(names->scratch, 0));
        site.method = keep_scratch(names);
        site.is_application = method_is_application(context->constants, frame->method);
        remember(names->site_by_method, frame->method.bits, g_memdup2(&site, sizeof site));
    }
    site.line = MAX(frame->line, 0);
    return site;
}

static struct location find_site(struct context *context, uint64_t stack)
{
    struct location top = {0};
    struct record frames;
    if (!stack_frames(context->constants, stack, &frames))
        return top;
    for (struct frame frame; stack_next_frame(context->constants, &frames, &frame);) {
        struct location site = site_of_frame(context, &frame);
        if (site.is_application)
            return site;
        top = top.method ? top : site;
    }
    return top;
}

struct location context_site(struct context *context, uint64_t stack)
{
    GHashTable *table = context->names->site_by_stack;
    const struct location *known = g_hash_table_lookup(table, GSIZE_TO_POINTER(stack));
    if (known)
        return *known;
    struct location site = find_site(context, stack);
    remember(table, stack, g_memdup2(&site, sizeof site));
    return site;
}

GArray *context_frames(struct context *context, uint64_t stack)
{
    GArray *sites = g_array_new(false, false, sizeof(struct location));
    struct record frames;
    if (!stack_frames(context->constants, stack, &frames))
        return sites;
    for (struct frame frame; stack_next_frame(context->constants, &frames, &frame);) {
        struct location site = site_of_frame(context, &frame);
        g_array_append_val(sites, site);
    }
    return sites;
}
