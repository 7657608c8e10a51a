#include "index/filter/quantity.h"
#include "index/filter/tree.h"

struct check {
    const struct filter *filter;
    const struct snapshot *snapshot;
    struct mistake *mistake;
};

static bool asks_for_order(const struct test *test)
{
    return test->sign.relation != RELATION_EQUAL && test->sign.relation != RELATION_MATCH;
}

static bool refuse_order(const struct check *check, const struct test *test)
{
    return mistake_set(check->mistake, tree_offset(check->filter, &test->sign), test->sign.length,
                       "%.*s is not a number; use =, !=, ~ or !~", (int)test->name.length,
                       test->name.start);
}

static bool check_type_name(const struct check *check, const struct test *test)
{
    const GPtrArray *types = check->snapshot->types;
    for (unsigned i = 0; i < types->len; i++)
        if (type_pattern_matches(test->text->str, ((struct event_type *)types->pdata[i])->name))
            return true;
    struct nearest nearest = {.word = test->text->str};
    for (unsigned i = 0; i < types->len; i++)
        nearest_offer(&nearest, ((struct event_type *)types->pdata[i])->name);
    mistake_set(check->mistake, tree_offset(check->filter, &test->value), test->value.length,
                "no event type is named %.*s", (int)test->value.length, test->value.start);
    mistake_suggest(check->mistake, &nearest);
    return false;
}

static bool refuse_name(const struct check *check, const struct test *test)
{
    struct nearest nearest = {.word = test->subject.name};
    g_autoptr(GPtrArray) names = subject_names(check->snapshot, NULL, test->subject.name);
    for (unsigned i = 0; i < names->len; i++)
        nearest_offer(&nearest, names->pdata[i]);
    mistake_set(check->mistake, tree_offset(check->filter, &test->name), test->name.length,
                "no event has a field named %.*s", (int)test->name.length, test->name.start);
    mistake_suggest(check->mistake, &nearest);
    return false;
}

static bool value_suits(const struct check *check, const struct test *test,
                        const struct field *leaf)
{
    long double quantity;
    if (test->is_null || test->pattern)
        return true;
    /* Text has an order, but `name > 10` would not mean what it seems to. */
    if (field_is_textual(leaf))
        return !asks_for_order(test) || !g_ascii_isdigit(*test->value.start);
    return quantity_parse(test->text->str, leaf, check->snapshot, check->filter->zone, &quantity);
}

/* Types may disagree about what a name holds; it is enough that the value suits one of them. */
static bool check_attribute(const struct check *check, const struct test *test)
{
    const struct field *unsuited = NULL;
    for (unsigned i = 0; i < check->snapshot->types->len; i++) {
        const struct event_type *type = check->snapshot->types->pdata[i];
        for (unsigned j = 0; j < type->layouts->len; j++) {
            struct attribute attribute;
            if (!subject_resolve(&test->subject, check->snapshot, type->layouts->pdata[j],
                                 &attribute))
                continue;
            if (value_suits(check, test, attribute.leaf))
                return true;
            unsuited = !unsuited || type->count > 0 ? attribute.leaf : unsuited;
        }
    }
    if (!unsuited)
        return subject_is_built_in(&test->subject) || refuse_name(check, test);
    if (field_is_textual(unsuited))
        return refuse_order(check, test);
    return mistake_set(check->mistake, tree_offset(check->filter, &test->value), test->value.length,
                       "%.*s takes %s", (int)test->name.length, test->name.start,
                       quantity_expectation(unsuited));
}

static bool check_test(const struct check *check, const struct test *test)
{
    enum subject_kind kind = test->subject.kind;
    if ((kind == SUBJECT_TYPE || kind == SUBJECT_STACK) && asks_for_order(test))
        return refuse_order(check, test);
    if (kind == SUBJECT_TYPE)
        return test->pattern || check_type_name(check, test);
    return kind == SUBJECT_ANY_TEXT || check_attribute(check, test);
}

bool tree_check(const struct filter *filter, const struct snapshot *snapshot,
                struct mistake *mistake)
{
    const struct check check = {filter, snapshot, mistake};
    for (unsigned i = 0; i < filter->tests->len; i++)
        if (!check_test(&check, filter->tests->pdata[i]))
            return false;
    return true;
}
