/* Replays the inputs on which a fuzzer once found a fault, and mutations of the fixtures. */
#include "tests/fuzz/targets.h"
#include "tests/support/traces.h"

enum {
    MUTATION_SEEDS = 40,
    MOST_MUTATIONS = 8
};

static const struct fuzz_target *target_named(const char *name)
{
    const struct fuzz_target *target = fuzz_targets;
    while (target->name && strcmp(target->name, name) != 0)
        target++;
    g_assert_cmpstr(target->name, ==, name);
    return target;
}

static void replay_folder(const struct fuzz_target *target, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_autoptr(GBytes) bytes = test_read_file(file);
        g_test_message("%s/%s", target->name, name);
        fuzz_run(target, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    }
}

static void kept_cases_pass(void)
{
    const char *path = test_source_path("tests/fuzz/cases");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_assert_nonnull(folder);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *cases = g_build_filename(path, name, NULL);
        replay_folder(target_named(name), cases);
    }
}

static void mutate_fixtures(uint32_t seed)
{
    static const struct {
        const char *target, *file;
    } fixtures[] = {
        {"hotspot_log", "tests/fixtures/jdk8.log"},
        {"hotspot_log", "tests/fixtures/jdk25.log"},
        {"tuningfork", "tests/fixtures/metronome.trace"},
        {"jfr", "tests/fixtures/types.jfr"},
        {"config", "tests/fixtures/config"},
        {"theme", "themes/default.ini"},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        g_autoptr(GByteArray) bytes =
            g_bytes_unref_to_array(test_read_file(test_source_path(fixtures[i].file)));
        for (int left = g_rand_int_range(random, 0, MOST_MUTATIONS); left >= 0; left--)
            bytes->data[g_rand_int_range(random, 0, (int)bytes->len)] = (uint8_t)g_rand_int(random);
        int length = (int)bytes->len;
        fuzz_run(target_named(fixtures[i].target), bytes->data,
                 (size_t)(seed % 2 ? length : g_rand_int_range(random, 0, length)));
    }
}

static void mutated_fixtures_keep_the_record_model(void)
{
    test_each_seed(MUTATION_SEEDS, mutate_fixtures);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/fuzz/kept-cases-pass", kept_cases_pass);
    g_test_add_func("/fuzz/mutated-fixtures-keep-the-record-model",
                    mutated_fixtures_keep_the_record_model);
    return g_test_run();
}
