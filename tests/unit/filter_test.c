/* The parts of filters that no command shows: completion, joining, patterns and times. */
#include "index/filter/complete.h"
#include "index/filter/filter.h"
#include "index/filter/matching.h"
#include "index/filter/pattern.h"
#include "index/query/moment.h"
#include "index/query/scan.h"
#include "tests/support/recorder.h"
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

static uint64_t random_bits(GRand *random, unsigned width)
{
    uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    return width > 0 ? bits >> (64 - width) : 0;
}

static bool has_row(const struct row_set *set, uint64_t row)
{
    return set->words[row / WORD_BITS] >> row % WORD_BITS & 1;
}

/* Odd seeds test codes, and even ones a band whose ends may lie outside the values. */
static void check_matching(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    bool are_codes = seed % 2;
    unsigned width = seed / 2 % (are_codes ? 16 : 40);
    int64_t base = are_codes ? 0 : (int64_t)random_bits(random, 41) - (INT64_C(1) << 40);
    uint64_t values[1500];
    uint32_t rows = 1 + g_rand_int(random) % G_N_ELEMENTS(values);
    for (uint32_t row = 0; row < rows; row++)
        values[row] = (uint64_t)base + (row == 0 ? 0 : random_bits(random, width));
    struct row_set codes, before;
    for (size_t word = 0; word < G_N_ELEMENTS(codes.words); word++) {
        codes.words[word] = random_bits(random, 64);
        before.words[word] = word / 8 == seed % 5 ? 0 : random_bits(random, 64);
    }
    struct band band = {.least = base - 2 + (int64_t)random_bits(random, width),
                        .greatest = base - 1 + (int64_t)random_bits(random, width + 1),
                        .has_none = seed % 3 == 0,
                        .none = values[rows / 2]};
    struct packed packed;
    g_autofree uint8_t *bits = packed_write(&packed, values, rows);
    const struct unpacker unpacker = unpacker_over(&packed, bits);
    struct row_set after = before;
    if (are_codes)
        match_codes(&unpacker, &codes, rows, &after);
    else
        match_band(&unpacker, &band, rows, &after);
    for (uint32_t row = 0; row < rows; row++) {
        int64_t value = (int64_t)values[row];
        bool passes = are_codes ? has_row(&codes, values[row])
                                : value >= band.least && value <= band.greatest &&
                                      !(band.has_none && values[row] == band.none);
        g_assert_cmpint(has_row(&after, row), ==, has_row(&before, row) && passes);
    }
}

static void packed_values_of_every_width_are_matched(void)
{
    test_each_seed(480, check_matching);
}

/* Each event has two texts of its own, "a17" and "b17", and its number. */
static const char *record_texts(unsigned count)
{
    struct recorder *recorder = recorder_new(PLAIN_CHUNK, 1);
    unsigned type = recorder_declare(recorder, "test.Texts", ROLE_EVENT);
    recorder_add_field(recorder, type, "startTime", TYPE_LONG, TRAIT_MOMENT);
    recorder_add_field(recorder, type, "a", TYPE_STRING, 0);
    recorder_add_field(recorder, type, "b", TYPE_STRING, 0);
    recorder_add_field(recorder, type, "number", TYPE_LONG, 0);
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *a = i ? g_strdup_printf("a%u", i) : g_strnfill(40, 'x');
        g_autofree char *b = g_strdup_printf("b%u", i);
        recorder_put_number(recorder, i, 8);
        recorder_put_text(recorder, a);
        recorder_put_text(recorder, b);
        recorder_put_number(recorder, i, 8);
        recorder_end_event(recorder, type);
    }
    g_autoptr(GByteArray) file = g_byte_array_new();
    recorder_finish(recorder, file);
    return test_write_file("texts.jfr", file->data, file->len);
}

static void a_test_answers_alike_in_the_next_filter(void)
{
    static const struct {
        const char *text;
        int count; /* -1 if it passes the match limit */
    } cases[] = {{"a ~ 7$", 1000},
                 {"a ~ 7$ and number < 100", 10},
                 {"a !~ 7$", 9000},
                 {"a ~ 77$", 100},
                 {"b999", 11},
                 {"b999 and number > 999", 10},
                 {"a ~ '(x+x+)+[^x]'", -1},
                 {"a ~ '(x+x+)+[^x]' and number > 5", -1}};
    g_autoptr(TestTrace) trace = test_trace_open(record_texts(10000));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Filter) filter = filter_compile(cases[i].text, trace->snapshot, NULL);
        struct selection selection = SELECT_ALL;
        selection.filter = filter;
        g_autofree uint64_t *counts = scan_count_by_type(trace->snapshot, &selection, NULL);
        int count = (int)counts[snapshot_type(trace->snapshot, "test.Texts")->index];
        g_assert_cmpint(filter_check(filter, NULL) ? count : -1, ==, cases[i].count);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/filter/completion", names_and_values_complete);
    g_test_add_func("/filter/any-text", any_text_is_compiled_or_refused_in_place);
    g_test_add_func("/filter/joining", joining_keeps_the_meaning);
    g_test_add_func("/filter/patterns", patterns_see_characters_among_stray_bytes);
    g_test_add_func("/filter/times", times_resolve_around_midnight);
    g_test_add_func("/filter/matching", packed_values_of_every_width_are_matched);
    g_test_add_func("/filter/next-filter", a_test_answers_alike_in_the_next_filter);
    return g_test_run();
}
