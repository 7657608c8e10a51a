/* libFuzzer's entry to the target that $TINE_FUZZ_TARGET names. Run it through scripts/fuzz. */
#include "tests/fuzz/targets.h"

#include <locale.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static const struct fuzz_target *chosen_target(void)
{
    for (const struct fuzz_target *target = fuzz_targets; target->name; target++)
        if (g_strcmp0(target->name, g_getenv("TINE_FUZZ_TARGET")) == 0)
            return target;
    g_error("TINE_FUZZ_TARGET names no target");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const struct fuzz_target *target;
    if (!target) {
        target = chosen_target();
        g_assert_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
        g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    }
    return fuzz_run(target, bytes, length) ? 0 : -1;
}
