#include "index/filter/complete.h"

#include "index/filter/subject.h"
#include "index/model/column.h"
#include "index/model/describe.h"
#include "parser/id_table.h"

enum {
    MOST_OFFERS = 200,
    LONGEST_OFFER = 256,
    /* It runs between two keys. Looking at a known constant is one step, reading a new one more. */
    MOST_STEPS = 1000000,
    STEPS_PER_CONSTANT = 50,
    STEPS_PER_BLOCK = 2000
};

struct offers {
    char *typed; /* in lower case */
    bool is_pattern;
    GPtrArray *leading, *others;
    GHashTable *seen;
};

static void offers_clear(struct offers *offers)
{
    g_free(offers->typed);
    g_hash_table_unref(offers->seen);
}

/* `text` is what the user would know it by, and `spelling` what goes into the filter. */
static void offer(struct offers *offers, const char *text, const char *spelling)
{
    g_autofree char *folded = g_ascii_strdown(text, -1);
    const char *found = strstr(folded, offers->typed);
    GPtrArray *list = found == folded ? offers->leading : offers->others;
    if (!found || list->len == MOST_OFFERS || g_hash_table_contains(offers->seen, spelling))
        return;
    g_ptr_array_add(list, g_strdup(spelling));
    g_hash_table_add(offers->seen, list->pdata[list->len - 1]);
}

static void append_as_pattern(GString *out, const char *text)
{
    /* A dot matches itself too, and names read better without a backslash before each. */
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (; *text; text++) {
        g_string_append(pattern, strchr("^$|?*+()[]{}", *text) ? "\\" : "");
        g_string_append_c(pattern, *text);
    }
    token_append(out, TOKEN_VALUE, pattern->str, pattern->len);
    g_string_replace(out, "\\\\", "\\", 0);
}

static void offer_text(struct offers *offers, const char *text, size_t length)
{
    if (length > LONGEST_OFFER || (offers->is_pattern && strcspn(text, "\\") < length))
        return;
    g_autoptr(GString) spelling = g_string_new(NULL);
    if (offers->is_pattern)
        append_as_pattern(spelling, text);
    else
        token_append(spelling, TOKEN_VALUE, text, length);
    offer(offers, text, spelling->str);
}

struct search {
    struct offers *offers;
    const struct subject *subject;
    struct constants *constants;
    struct id_table visited;
    GString *text;
    size_t steps;
};

static bool is_new(struct search *search, uint64_t id)
{
    bool was_visited = id_table_get(&search->visited, id, 0);
    id_table_set(&search->visited, id, 0, 1);
    search->steps += was_visited ? 1 : STEPS_PER_CONSTANT;
    return !was_visited;
}

static void offer_written(struct search *search)
{
    offer_text(search->offers, search->text->str, search->text->len);
    g_string_truncate(search->text, 0);
}

static void offer_methods(struct search *search, uint64_t stack)
{
    struct record frames;
    if (!stack_frames(search->constants, stack, &frames))
        return;
    for (struct frame frame; stack_next_frame(search->constants, &frames, &frame);) {
        search->steps += STEPS_PER_CONSTANT / 5;
        if (is_new(search, frame.method.bits)) {
            describe_method(search->constants, frame.method, false, search->text);
            offer_written(search);
        }
    }
}

static void offer_block(struct search *search, const struct block_ref *ref,
                        const struct attribute *attribute)
{
    g_auto(ColumnView) view = column_open_dictionary(ref, ref->block, attribute->field->column);
    search->steps += STEPS_PER_BLOCK;
    for (uint32_t code = 0; code < view.dictionary_size && search->steps < MOST_STEPS; code++) {
        uint64_t id = column_entry(&view, code);
        if (!id || !is_new(search, id))
            continue;
        constants_trim(search->constants);
        struct value value = attribute_read(search->constants, attribute, id);
        if (search->subject->kind == SUBJECT_STACK) {
            offer_methods(search, id);
        } else if (!value_is_null(value)) {
            describe_value(search->constants, value, search->text);
            offer_written(search);
        }
    }
}

static void offer_values(struct offers *offers, const struct subject *subject,
                         const struct snapshot *snapshot, const struct type_mask *types)
{
    g_autoptr(Constants) constants = constants_new(snapshot);
    g_autoptr(GString) text = g_string_new(NULL);
    struct search search = {
        .offers = offers, .subject = subject, .constants = constants, .text = text};
    for (unsigned i = 0; i < snapshot->block_count && search.steps < MOST_STEPS; i++) {
        const struct block_ref *ref = &snapshot->blocks[i];
        struct attribute attribute;
        if (!type_mask_has(types, ref->type->name) ||
            !subject_resolve(subject, snapshot, ref->layout, &attribute))
            continue;
        if (attribute.leaf->kind == FIELD_BOOLEAN) {
            offer(offers, "false", "false");
            offer(offers, "true", "true");
        } else if (field_is_constant(attribute.leaf)) {
            offer_block(&search, ref, &attribute);
        }
    }
    id_table_clear(&search.visited);
}

static void offer_types(struct offers *offers, const struct snapshot *snapshot)
{
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        if (type->count > 0)
            offer_text(offers, type->name, strlen(type->name));
    }
}

static void offer_names(struct offers *offers, const struct snapshot *snapshot,
                        const struct type_mask *types)
{
    g_autoptr(GPtrArray) names = subject_names(snapshot, types, offers->typed);
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        offer(offers, name + (*name == '"'), name);
    }
}

/* The token that is being typed, which may be empty, and the two before it. */
struct place {
    struct token second_last, last, current;
};

static struct place find_place(const char *text)
{
    struct place place = {.current = token_first(text)};
    for (; place.current.kind != TOKEN_END; place.current = token_after(&place.current)) {
        const struct token *token = &place.current;
        bool is_text = token->quote || token->kind >= TOKEN_WORD || g_ascii_isalpha(*token->start);
        if (is_text && !token->start[token->length])
            break;
        place.second_last = place.last;
        place.last = *token;
    }
    return place;
}

static int compare_offers(gconstpointer one, gconstpointer other)
{
    return strcmp(*(char *const *)one, *(char *const *)other);
}

static void offer_after_operator(struct offers *offers, const struct place *place,
                                 const struct snapshot *snapshot, const struct type_mask *types)
{
    if (place->second_last.kind != TOKEN_WORD)
        return;
    struct subject subject = subject_from_token(&place->second_last);
    offers->is_pattern = place->last.relation == RELATION_MATCH;
    if (subject.kind == SUBJECT_TYPE)
        offer_types(offers, snapshot);
    else
        offer_values(offers, &subject, snapshot, types);
    g_free(subject.name);
    g_ptr_array_sort(offers->leading, compare_offers);
    g_ptr_array_sort(offers->others, compare_offers);
}

GPtrArray *filter_complete(const char *text, size_t cursor, const struct snapshot *snapshot,
                           const struct type_mask *types, size_t *start)
{
    g_autofree char *before = g_strndup(text, cursor);
    struct place place = find_place(before);
    g_autoptr(GString) typed = token_text(&place.current);
    *start = (size_t)(place.current.start - before);
    struct offers offers = {.typed = g_ascii_strdown(typed->str, -1),
                            .leading = g_ptr_array_new_with_free_func(g_free),
                            .others = g_ptr_array_new_with_free_func(g_free),
                            .seen = g_hash_table_new(g_str_hash, g_str_equal)};
    if (place.last.kind == TOKEN_OPERATOR) {
        offer_after_operator(&offers, &place, snapshot, types);
    } else if (place.last.kind == TOKEN_VALUE || place.last.kind == TOKEN_CLOSE ||
               place.last.kind == TOKEN_WORD) {
        offer(&offers, "and", "and");
        offer(&offers, "or", "or");
    } else {
        offer_names(&offers, snapshot, types);
    }
    offers_clear(&offers);
    g_ptr_array_extend_and_steal(offers.leading, offers.others);
    return offers.leading;
}
