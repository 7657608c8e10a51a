package incidents;

import java.util.Arrays;

/** One site starts to allocate fast, inside the JDK. Another allocated more beforehand. */
final class Allocations {
    private Allocations() {}

    static void prepare(Stage stage) throws InterruptedException {
        String early = stage.name("importer");
        stage.acquit(early, Importer.class, "load");
        Thread importer = new Thread(Stage.unchecked(Importer::load), early);
        importer.start();
        while (!Importer.loaded) {
            Thread.sleep(20);
        }
        String thread = stage.name("report-writer");
        int rows = stage.size(220);
        stage.blame("allocation", thread, Reports.class, "widen");
        stage.tell("object", "long[]");
        int calm = stage.size(1500);
        stage.once(thread, () -> {
            Thread.sleep(calm);
            while (true) {
                Thread.sleep(5);
                Reports.widen(rows);
            }
        });
    }

    /** Short-lived garbage at about so many MiB a second, to keep the collector running. */
    static void makeGarbage(Stage stage, int rate) {
        String thread = stage.name("encoder");
        stage.acquit(thread, Encoder.class, "encode");
        stage.repeat(thread, 30, () -> Encoder.encode(rate * 4));
    }

    static final class Encoder {
        static void encode(int buffers) {
            for (int i = 0; i < buffers; i++) {
                Stage.sink = new char[4096];
            }
        }
    }

    static final class Importer {
        static volatile boolean loaded;

        static void load() throws InterruptedException {
            for (int i = 0; i < 250_000; i++) {
                Stage.sink = new int[8192];
            }
            loaded = true;
            while (true) {
                Thread.sleep(20);
                Stage.sink = new int[32768];
            }
        }
    }

    static final class Reports {
        private static final long[] TEMPLATE = new long[16];

        static void widen(int rows) {
            for (int i = 0; i < rows; i++) {
                Stage.sink = Arrays.copyOf(TEMPLATE, 4096);
            }
        }
    }
}
