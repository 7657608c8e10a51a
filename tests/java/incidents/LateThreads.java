package incidents;

/** A thread that is slow to reach safepoints, which an innocent thread keeps asking for. */
final class LateThreads {
    private LateThreads() {}

    static void prepare(Stage stage, String form) {
        String late = stage.name("batch-worker");
        if (form.equals("copy")) {
            long[] slots = new long[stage.size(70) << 20];
            stage.blame("time-to-safepoint", late, Journal.class, "compact");
            stage.repeat(late, 60, () -> Journal.compact(slots));
        } else {
            int rounds = calibrate(stage.size(form.equals("sampled") ? 150 : 350));
            stage.blame("time-to-safepoint", late, Checksum.class, "fold");
            stage.repeat(late, 250, () -> Stage.total = Checksum.fold(rounds));
        }
        if (form.equals("latency")) {
            stage.recording().enable("jdk.SafepointLatency").withStackTrace();
        } else if (form.equals("unsampled")) {
            stage.recording().disable("jdk.ExecutionSample");
        }
        String asker = stage.name("watchdog");
        stage.acquit(asker, Watchdog.class, "inspect");
        stage.repeat(asker, stage.size(370), Watchdog::inspect);
    }

    /** Gets the loop compiled, and returns how many rounds take that long. */
    private static int calibrate(long millis) {
        long best = Long.MAX_VALUE;
        for (int i = 0; i < 400; i++) {
            long start = System.nanoTime();
            Stage.total = Checksum.fold(100_000);
            best = Math.min(best, System.nanoTime() - start);
        }
        return (int) Math.min(Integer.MAX_VALUE - 1, millis * 1_000_000 * 100_000 / best);
    }

    static final class Checksum {
        /** A counted loop, which has no safepoint poll under -XX:-UseCountedLoopSafepoints. */
        static long fold(int rounds) {
            long sum = 1;
            for (int i = 0; i < rounds; i++) {
                sum = (sum ^ sum >>> 13) * 0x9E3779B97F4A7C15L + i;
            }
            return sum;
        }
    }

    static final class Journal {
        /** The copy runs in a stub, where the sampler seldom finds a stack. */
        static void compact(long[] slots) {
            System.arraycopy(slots, 1, slots, 0, slots.length - 1);
        }
    }

    static final class Watchdog {
        static void inspect() {
            Stage.sink = Thread.getAllStackTraces();
        }
    }
}
