package incidents;

import java.util.ArrayList;
import java.util.List;

/** Runs in which nothing is wrong, though something looks it. */
final class Healthy {
    private Healthy() {}

    static void prepare(Stage stage, String form) {
        switch (form) {
            case "idle":
                break;
            case "busy":
                Spikes.workSteadily(stage);
                break;
            case "warmup":
                warmUp(stage);
                break;
            case "concurrent":
                markConcurrently(stage);
                break;
            default:
                throw new IllegalArgumentException(form);
        }
    }

    /** A cache fills during the first third, and then stays as it is. */
    private static void warmUp(Stage stage) {
        List<byte[]> cache = new ArrayList<>();
        int capacity = stage.size(1200);
        stage.repeat(stage.name("cache-loader"), 20, () -> {
            for (int i = 0; i < 20 && cache.size() < capacity; i++) {
                cache.add(new byte[16 << 10]);
            }
        });
        Allocations.makeGarbage(stage, 40);
    }

    /** Long collections that stop nobody. */
    private static void markConcurrently(Stage stage) {
        Pauses.retain(stage.size(1_500_000));
        System.gc();
        Allocations.makeGarbage(stage, 10);
    }
}
