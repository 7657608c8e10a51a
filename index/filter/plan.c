#include "index/filter/plan.h"

#include "index/filter/quantity.h"

#include <math.h>

static struct plan fixed_plan(bool passes)
{
    return (struct plan){.kind = PLAN_FIXED, .is_inverted = !passes};
}

/* A type's full name means that type alone, even if it is also the short name of others. */
static bool type_passes(const struct test *test, const char *name, const struct snapshot *snapshot,
                        struct judge *judge)
{
    if (test->pattern || snapshot_type(snapshot, test->text->str))
        return judge_text(judge, test, name, strlen(name));
    return type_pattern_matches(test->text->str, name);
}

static struct plan attribute_plan(const struct test *test, const struct attribute *attribute,
                                  const struct snapshot *snapshot, GTimeZone *zone)
{
    struct plan plan = {.kind = PLAN_JUDGE,
                        .is_inverted = test->sign.is_negated,
                        .question = {test, *attribute, NAN}};
    const struct field *leaf = attribute->leaf;
    if (test->pattern || field_is_textual(leaf))
        return plan;
    if (!test->is_null &&
        !quantity_parse(test->text->str, leaf, snapshot, zone, &plan.question.quantity))
        return fixed_plan(test->sign.is_negated);
    if (attribute->depth > 0)
        return plan;
    plan.kind = PLAN_BAND;
    plan.is_inverted ^= test->is_null;
    plan.band = test->is_null ? band_of_all(leaf)
                              : band_where(leaf, test->sign.relation, plan.question.quantity);
    return plan;
}

struct plan plan_make(const struct test *test, const struct layout *layout,
                      const struct snapshot *snapshot, struct judge *judge)
{
    if (test->subject.kind == SUBJECT_TYPE)
        return fixed_plan(type_passes(test, layout->name, snapshot, judge) !=
                          test->sign.is_negated);
    if (test->subject.kind == SUBJECT_ANY_TEXT)
        return judge_text(judge, test, layout->name, strlen(layout->name))
                   ? fixed_plan(true)
                   : (struct plan){.kind = PLAN_ANY_COLUMN, .question.test = test};
    struct attribute attribute;
    if (subject_resolve(&test->subject, snapshot, layout, &attribute))
        return attribute_plan(test, &attribute, snapshot, judge->filter->zone);
    return fixed_plan(subject_is_built_in(&test->subject) &&
                      test->is_null != test->sign.is_negated);
}

enum outcome plan_outcome(const struct plan *plan, const struct block *block)
{
    if (plan->kind != PLAN_BAND)
        return plan->kind == PLAN_FIXED ? OUTCOME_ALL : OUTCOME_SOME;
    return band_outcome(&plan->band,
                        &block->columns[plan->question.attribute.field->column].values);
}
