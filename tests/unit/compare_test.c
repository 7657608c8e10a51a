/* How often the comparison is wrong, on runs drawn from a model; and its names. */
#include "index/compare/blame.h"
#include "index/compare/names.h"
#include "tests/support/traces.h"

#include <math.h>

enum {
    HANDLERS = 6,
    METHODS = 60 /* each is called by one handler, which the main loop calls */
};

struct program {
    double shares[METHODS];
    double samples;    /* in a run */
    double unevenness; /* the spread of the logarithm of a sample's weight */
    unsigned burst;    /* how many samples come at once */
};

static const struct blame_rules rules = {0.25, 0.05, 0.02, 0, .blames_bulk = true};

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static struct program invent_program(GRand *random)
{
    struct program program = {.samples = pow(10, g_rand_double_range(random, 1, 4)),
                              .unevenness = g_rand_int_range(random, 0, 3),
                              .burst = g_rand_boolean(random) ? 1 : 8};
    double steepness = g_rand_double_range(random, 0.5, 2), sum = 0;
    for (unsigned method = 0; method < METHODS; method++)
        sum += program.shares[method] = pow(method + 1, -steepness);
    for (unsigned method = 0; method < METHODS; method++)
        program.shares[method] /= sum;
    return program;
}

static struct amount draw_samples(const struct program *program, double expected, GRand *random)
{
    struct amount amount = {0};
    for (double time = 0; (time -= log(1 - g_rand_double(random)) * program->burst / expected) < 1;)
        for (unsigned i = 0; i < program->burst; i++)
            amount_note(&amount, (unsigned)(time * SLICES),
                        ceil(exp(program->unevenness * normal(random))), 1);
    return amount;
}

static struct site named_site(struct frame_book *book, const char *prefix, unsigned number)
{
    g_autofree char *name = g_strdup_printf("%s%u", prefix, number);
    return site_of(frame_book_label(book, FRAME_OF_APPLICATION, name), FRAME_COMPILED);
}

/* Each run has a host of its own speed, and a JIT that makes each method a little different. */
static void add_run(struct balance *balance, enum side side, const struct program *program,
                    struct frame_book *book, GRand *random)
{
    double host = g_rand_double_range(random, 1, 3);
    struct site sites[METHODS][3];
    struct named_stack stacks[METHODS];
    struct amount amounts[METHODS];
    for (unsigned method = 0; method < METHODS; method++) {
        sites[method][0] = named_site(book, "loop", 0);
        sites[method][1] = named_site(book, "handler", method % HANDLERS);
        sites[method][2] = named_site(book, "method", method);
        stacks[method] = (struct named_stack){sites[method], 3};
        double expected = program->samples * program->shares[method] * host;
        amounts[method] = draw_samples(program, expected * exp(0.05 * normal(random)), random);
    }
    balance_add_stacks(balance, side, book, stacks, amounts, METHODS);
}

/* The name of the first change, or NULL. */
static char *first_change(const struct program *before, const struct program *after, GRand *random)
{
    g_autoptr(FrameBook) book = frame_book_new();
    g_autoptr(Balance) balance = balance_new();
    add_run(balance, BEFORE, before, book, random);
    add_run(balance, AFTER, after, book, random);
    balance_close(balance, (double[]){1, 1});
    g_autoptr(GArray) changes = blame(balance, &rules);
    return changes->len > 0 ? g_strdup(g_array_index(changes, struct change, 0).name) : NULL;
}

static void like_runs_rarely_differ(void)
{
    unsigned pairs = g_test_thorough() ? 50000 : 500, alarms = 0;
    for (uint32_t seed = 0; seed < pairs; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        struct program program = invent_program(random);
        g_autofree char *name = first_change(&program, &program, random);
        alarms += name != NULL;
    }
    g_test_message("%u false alarms in %u pairs", alarms, pairs);
    g_assert_cmpuint(alarms, <=, pairs / 250);
}

static void check_planted(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct program before = invent_program(random);
    before.samples = 3000;
    before.unevenness = 0;
    before.burst = 1;
    unsigned planted = (unsigned)g_rand_int_range(random, 2, METHODS);
    struct program after = before;
    after.shares[planted] = 3 * before.shares[planted] + 0.1;
    g_autofree char *name = first_change(&before, &after, random);
    g_autofree char *expected = g_strdup_printf("method%u", planted);
    g_assert_cmpstr(name, ==, expected);
}

static void a_planted_regression_is_found_first(void)
{
    test_each_seed(50, check_planted);
}

static void generated_code_loses_its_numbers(void)
{
    static const struct {
        const char *name, *stable;
        bool is_generated;
    } cases[] = {
        {"a.B$$Lambda$14.1831932724.run", "a.B$$Lambda.run", true},
        {"a.B$$Lambda$14+0x0000000800c03000.1831932724.run", "a.B$$Lambda.run", true},
        {"a.B$$Lambda.0x000000001f040210.run", "a.B$$Lambda.run", true},
        {"java.lang.invoke.LambdaForm$MH/0x00007f1c2c004400.invoke",
         "java.lang.invoke.LambdaForm$MH.invoke", true},
        {"java.lang.invoke.LambdaForm$DMH.1418481495.invoke",
         "java.lang.invoke.LambdaForm$DMH.invoke", true},
        {"jdk.proxy2.$Proxy31.sell", "$Proxy.sell", true},
        {"a.B$$SpringCGLIB$$0.sell", "a.B$$SpringCGLIB.sell", true},
        {"a.B$HibernateProxy$k3JdX9.getId", "a.B$HibernateProxy.getId", true},
        {"a.B.lambda$sell$12", "a.B.lambda$sell", false},
        {"a.Sha256$1.round2", "a.Sha256$1.round2", false},
        {"a.\xff$Proxy.b", "a.\xff$Proxy.b", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        bool is_generated;
        g_autofree char *stable = stable_code_name(cases[i].name, &is_generated);
        g_assert_cmpstr(stable, ==, cases[i].stable);
        g_assert_cmpint(is_generated, ==, cases[i].is_generated);
    }
}

static void threads_lose_their_numbers(void)
{
    static const char *const cases[][2] = {{"pool-3-thread-12", "pool-*-thread-*"},
                                           {"C2 CompilerThread0", "C2 CompilerThread*"},
                                           {"qtp1418481495-21", "qtp*-*"},
                                           {"worker@5e9f23b4", "worker@*"},
                                           {"facade", "facade"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *stable = stable_thread_name(cases[i][0]);
        g_assert_cmpstr(stable, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/compare/false-alarms", like_runs_rarely_differ);
    g_test_add_func("/compare/planted", a_planted_regression_is_found_first);
    g_test_add_func("/compare/code-names", generated_code_loses_its_numbers);
    g_test_add_func("/compare/thread-names", threads_lose_their_numbers);
    return g_test_run();
}
