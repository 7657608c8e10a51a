/* The parts of filters that no command shows: completion, joining, patterns and times. */
#include "index/filter/complete.h"
#include "index/filter/filter.h"
#include "index/filter/pattern.h"
#include "index/query/moment.h"
#include "tests/support/traces.h"

#define SECOND INT64_C(1000000000)

/* The cursor is at the "|". Expects the text that the first offer makes, or NULL for no offer. */
static void assert_completes(const struct snapshot *snapshot, const char *typed,
                             const char *expected)
{
    g_autoptr(GString) text = g_string_new(typed);
    size_t cursor = strcspn(typed, "|");
    g_string_erase(text, (gssize)cursor, 1);
    size_t start;
    g_autoptr(GPtrArray) offers = filter_complete(text->str, cursor, snapshot, NULL, &start);
    if (offers->len > 0)
        g_string_insert(g_string_erase(text, (gssize)start, (gssize)(cursor - start)),
                        (gssize)start, offers->pdata[0]);
    g_assert_cmpstr(offers->len > 0 ? text->str : NULL, ==, expected);
}

static void names_and_values_complete(void)
{
    g_autoptr(TestTrace) trace = test_trace_open(test_source_path("tests/fixtures/types.jfr"));
    static const char *const cases[][2] = {
        {"thr|", "thread"},
        {"not (UNSIGNEDL| > 1)", "not (unsignedLong > 1)"},
        {"classValue.hid|", "classValue.hidden"},
        {"thread.virt|", "thread.virtual"},
        {"dur > 1ms a|", "dur > 1ms and"},
        {"type = Integ|", "type = test.Integers"},
        {"kind=cyr|", "kind=cyrillic"},
        {"kind = \"lone h|", "kind = \"lone high\""},
        {"kind = null|", "kind = \"null\""},
        {"flag = t|", "flag = true"},
        {"thread != virtual-|", "thread != virtual-named"},
        {"classValue ~ int|", "classValue ~ \"int\\[\\]\""},
        {"stack ~ emitRef|", "stack ~ TypesFixture.emitReferences"},
        {"kind = zzz|", NULL},
        {"= |", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_completes(trace->snapshot, cases[i][0], cases[i][1]);
}

static void any_text_is_compiled_or_refused_in_place(void)
{
    static const char *const pieces[] = {
        "(",    ")",   " ",    "\"",   "'",  "\\",  "=",     "!",       "~",    "<",
        "and ", "or ", "not ", "type", "ts", "dur", "stack", "thread.", "text", "bytes",
        "null", "1",   ".",    "ms",   "-",  "&&",  "\xff",  "*",       ":"};
    g_autoptr(TestTrace) trace = test_trace_open(test_source_path("tests/fixtures/types.jfr"));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 1000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int count = i % 8; count > 0; count--)
            g_string_append(text, pieces[g_rand_int(random) % G_N_ELEMENTS(pieces)]);
        g_auto(Mistake) mistake = {0};
        g_autoptr(Filter) filter = filter_compile(text->str, trace->snapshot, &mistake);
        g_assert_true(!filter != !mistake.message);
        g_assert_cmpuint(mistake.offset + mistake.length, <=, text->len);
        size_t start;
        g_autoptr(GPtrArray) offers =
            filter_complete(text->str, text->len, trace->snapshot, NULL, &start);
        g_assert_cmpuint(start, <=, text->len);
    }
}

static void joining_keeps_the_meaning(void)
{
    static const char *const cases[][3] = {
        {NULL, "a", "a"},
        {" ", "a or b", "a or b"},
        {"a or b", "c", "(a or b) and c"},
        {"(a or b) and \"or\"", "c || d", "(a or b) and \"or\" and (c || d)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *joined = filter_conjoin(cases[i][0], cases[i][1]);
        g_assert_cmpstr(joined, ==, cases[i][2]);
    }
}

static void patterns_see_characters_among_stray_bytes(void)
{
    static const char *const matches[][2] = {{"^.$", "é"},
                                             {"(?i)É", "é"},
                                             {"b", "a\xff"
                                                   "b"},
                                             {"^\\S+$", "мир"},
                                             {"^\\D$", "漢"},
                                             {"^\\W$", "€"}};
    for (size_t i = 0; i < G_N_ELEMENTS(matches); i++) {
        g_autoptr(Pattern) pattern = pattern_compile(matches[i][0], PATTERN_REGULAR, NULL, NULL);
        if (pattern_match(pattern, matches[i][1], strlen(matches[i][1]), NULL) != MATCH_YES)
            g_test_fail_printf("%s does not match", matches[i][0]);
    }
}

static void times_resolve_around_midnight(void)
{
    /* From 2001-09-09T01:46:40Z, which is 23:46:40 the day before where it was recorded. */
    const int64_t start = 1000000000 * SECOND;
    const struct snapshot snapshot = {
        .start_ts = start, .end_ts = start + 3600 * SECOND, .zone_offset = -7200};
    static const struct {
        const char *text;
        int64_t offset;
    } cases[] = {{"0", 0},
                 {"1m30s", 90 * SECOND},
                 {"1.5ms", 1500000},
                 {"-10s", 3590 * SECOND},
                 {"23:47", 20 * SECOND},
                 {"00:00:00.25", 800 * SECOND + SECOND / 4},
                 {"23:46", -40 * SECOND},
                 {"2001-09-09", 800 * SECOND},
                 {"2001-09-09T01:46:40.000000001Z", 1},
                 {"2001-09-09 07:16:41+05:30", SECOND}};
    struct moment moment;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_true(moment_parse(cases[i].text, &moment, NULL));
        g_assert_cmpint(moment_resolve(moment, &snapshot, NULL) - start, ==, cases[i].offset);
    }
    static const char *const wrong[] = {"",    "90",         "s",           "1x",  "24:00",
                                        "1:2", "2001-02-30", "2001-09-09T", "--1s"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        g_assert_false(moment_parse(wrong[i], &moment, NULL));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/filter/completion", names_and_values_complete);
    g_test_add_func("/filter/any-text", any_text_is_compiled_or_refused_in_place);
    g_test_add_func("/filter/joining", joining_keeps_the_meaning);
    g_test_add_func("/filter/patterns", patterns_see_characters_among_stray_bytes);
    g_test_add_func("/filter/times", times_resolve_around_midnight);
    return g_test_run();
}
