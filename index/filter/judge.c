#include "index/filter/judge.h"

#include "index/filter/quantity.h"
#include "index/model/describe.h"

#include <math.h>

enum {
    KNOWN_LIMIT = 1 << 18, /* 8 MiB of slots */
    SEARCH_DEPTH_LIMIT = 16
};

/* The same number can be judged in several roles, with different results. */
enum role {
    ROLE_CONSTANT,
    ROLE_IN_STACK,
    ROLE_COUNT
};

enum memory {
    MEMORY_NONE,
    MEMORY_FAILS,
    MEMORY_PASSES
};

struct judge judge_new(const struct filter *filter, struct constants *constants)
{
    return (struct judge){.filter = filter, .constants = constants, .text = g_string_new(NULL)};
}

void judge_clear(struct judge *judge)
{
    id_table_clear(&judge->known);
    g_string_free(judge->text, true);
}

static inline enum memory recall(const struct judge *judge, const struct test *test, enum role role,
                                 uint64_t id)
{
    return id_table_get(&judge->known, id, test->number * ROLE_COUNT + role);
}

static bool remember(struct judge *judge, const struct test *test, enum role role, uint64_t id,
                     bool passes)
{
    if (judge->known.count >= KNOWN_LIMIT)
        id_table_clear(&judge->known);
    id_table_set(&judge->known, id, test->number * ROLE_COUNT + role,
                 passes ? MEMORY_PASSES : MEMORY_FAILS);
    return passes;
}

static bool order_passes(enum relation relation, int order)
{
    if (order == 0)
        return relation != RELATION_LESS && relation != RELATION_GREATER;
    if (order < 0)
        return relation == RELATION_LESS || relation == RELATION_AT_MOST;
    return relation == RELATION_GREATER || relation == RELATION_AT_LEAST;
}

/* After one breach the answer is void, so no more time is spent on it. */
static bool pattern_passes(const struct judge *judge, const struct pattern *pattern,
                           const char *text, size_t length)
{
    if (*judge->filter->failure)
        return false;
    GError *error = NULL;
    enum match match = pattern_match(pattern, text, length, &error);
    GError *none = NULL;
    if (error && !atomic_compare_exchange_strong(judge->filter->failure, &none, error))
        g_error_free(error);
    return match == MATCH_YES;
}

bool judge_text(struct judge *judge, const struct test *test, const char *text, size_t length)
{
    if (test->pattern)
        return pattern_passes(judge, test->pattern, text, length);
    int order = memcmp(text, test->text->str, MIN(length, test->text->len));
    if (order == 0)
        order = (length > test->text->len) - (length < test->text->len);
    return order_passes(test->sign.relation, order);
}

/* Judges and empties judge->text. */
static bool written_passes(struct judge *judge, const struct test *test)
{
    bool passes = judge_text(judge, test, judge->text->str, judge->text->len);
    g_string_truncate(judge->text, 0);
    return passes;
}

static bool description_passes(struct judge *judge, const struct test *test, struct value value)
{
    describe_value(judge->constants, value, judge->text);
    return written_passes(judge, test);
}

static bool method_passes(struct judge *judge, const struct test *test, struct value method)
{
    enum memory memory = recall(judge, test, ROLE_IN_STACK, method.bits);
    if (memory)
        return memory == MEMORY_PASSES;
    describe_method(judge->constants, method, false, judge->text);
    bool passes = written_passes(judge, test);
    if (!passes && strchr(test->text->str, '('))
        passes = description_passes(judge, test, method);
    return remember(judge, test, ROLE_IN_STACK, method.bits, passes);
}

/* A frame goes by its method's name, and by its parameters or line if the test could name them. */
static bool frame_passes(struct judge *judge, const struct test *test, struct record frames)
{
    struct frame frame;
    if (!stack_next_frame(judge->constants, &frames, &frame))
        return false;
    if (method_passes(judge, test, frame.method))
        return true;
    if (!strchr(test->text->str, ':'))
        return false;
    describe_frame(judge->constants, &frame, judge->text);
    return written_passes(judge, test);
}

static bool stack_passes(struct judge *judge, const struct test *test, uint64_t stack)
{
    struct record frames;
    if (!stack_frames(judge->constants, stack, &frames))
        return false;
    struct value frame;
    for (struct record from = frames; record_next(&frames, &frame); from = frames) {
        enum memory memory = recall(judge, test, ROLE_IN_STACK, frame.bits);
        if (memory
                ? memory == MEMORY_PASSES
                : remember(judge, test, ROLE_IN_STACK, frame.bits, frame_passes(judge, test, from)))
            return true;
    }
    return false;
}

static bool holds_word(struct judge *judge, const struct test *test, struct value value,
                       unsigned depth);

static bool member_holds_word(struct judge *judge, const struct test *test, struct record *record,
                              unsigned depth)
{
    for (struct value member; depth < SEARCH_DEPTH_LIMIT && record_next(record, &member);) {
        if (!field_is_constant(member.field))
            continue;
        enum memory memory = recall(judge, test, ROLE_CONSTANT, member.bits);
        if (memory ? memory == MEMORY_PASSES
                   : remember(judge, test, ROLE_CONSTANT, member.bits,
                              holds_word(judge, test, member, depth + 1)))
            return true;
    }
    return false;
}

/* What has a name of its own is searched by that name; other structs and arrays by their text. */
static bool holds_word(struct judge *judge, const struct test *test, struct value value,
                       unsigned depth)
{
    struct record record;
    if (!constants_record(judge->constants, value.bits, &record))
        return value.bits && description_passes(judge, test, value);
    enum shape shape = record.layout->shape;
    if (shape == SHAPE_STACK)
        return stack_passes(judge, test, value.bits);
    if (shape == SHAPE_ARRAY || shape == SHAPE_OLD_OBJECT ||
        (shape == SHAPE_STRUCT && !layout_field(record.layout, "name")))
        return member_holds_word(judge, test, &record, depth);
    return description_passes(judge, test, value);
}

static bool value_passes(struct judge *judge, const struct question *question, uint64_t bits)
{
    const struct test *test = question->test;
    struct value value = attribute_read(judge->constants, &question->attribute, bits);
    if (quantity_is_null(value) || test->is_null)
        return quantity_is_null(value) && test->is_null;
    if (test->subject.kind == SUBJECT_ANY_TEXT)
        return holds_word(judge, test, value, 0);
    if (test->subject.kind == SUBJECT_STACK)
        return stack_passes(judge, test, bits);
    if (test->pattern || field_is_textual(value.field))
        return description_passes(judge, test, value);
    long double quantity = quantity_of(value);
    return !isnan(question->quantity) &&
           order_passes(test->sign.relation,
                        (quantity > question->quantity) - (quantity < question->quantity));
}

bool judge_value_once(struct judge *judge, const struct question *question, uint64_t id)
{
    constants_trim(judge->constants);
    return value_passes(judge, question, id);
}

bool judge_value(struct judge *judge, const struct question *question, uint64_t bits)
{
    if (!field_is_constant(question->attribute.field))
        return value_passes(judge, question, bits);
    enum memory memory = recall(judge, question->test, ROLE_CONSTANT, bits);
    if (memory)
        return memory == MEMORY_PASSES;
    return remember(judge, question->test, ROLE_CONSTANT, bits,
                    judge_value_once(judge, question, bits));
}
