package incidents;

import java.util.Arrays;

/** A burst of work on new threads. Over the whole run, another method is hotter. */
final class Spikes {
    private Spikes() {}

    static void prepare(Stage stage) {
        workSteadily(stage);
        String pool = stage.name("reindex");
        int start = stage.size(3600);
        int length = stage.size(1400);
        stage.blame("cpu-spike", pool, SearchIndex.class, "rebuild");
        stage.tell("start_millis", start);
        stage.tell("length_millis", length);
        for (int i = 1; i <= 2; i++) {
            stage.once(pool + "-" + i, () -> {
                Thread.sleep(start);
                SearchIndex.rebuild(length);
            });
        }
    }

    static void workSteadily(Stage stage) {
        String thread = stage.name("pricing");
        stage.acquit(thread, Pricing.class, "evaluate");
        stage.repeat(thread, 23, () -> Pricing.evaluate(30));
    }

    static final class Pricing {
        static void evaluate(long millis) {
            long price = 1;
            for (long end = Stage.after(millis); System.nanoTime() < end;) {
                for (int i = 0; i < 50_000; i++) {
                    price += price >>> 3 ^ i;
                }
            }
            Stage.total = price;
        }
    }

    static final class SearchIndex {
        /** Spends its time in the JDK, so the top frame is not the answer. */
        static void rebuild(long millis) {
            int[] keys = new int[4096];
            for (long end = Stage.after(millis); System.nanoTime() < end;) {
                for (int i = 0; i < keys.length; i++) {
                    keys[i] = (keys[i] + i) * 0x9E3779B9;
                }
                Arrays.sort(keys);
            }
            Stage.sink = keys;
        }
    }
}
