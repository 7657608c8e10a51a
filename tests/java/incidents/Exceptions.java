package incidents;

import java.util.UUID;

/** Far more exceptions than JDK 25 writes events for, and than earlier JDKs write any for. */
final class Exceptions {
    private Exceptions() {}

    static void prepare(Stage stage) {
        String thread = stage.name("feed-parser");
        int rate = stage.size(20_000);
        stage.blame("exceptions", thread, Feed.class, "isIdentifier");
        stage.tell("object", IllegalArgumentException.class.getName());
        stage.tell("rate", rate);
        stage.once(thread, () -> {
            long start = System.nanoTime();
            for (long thrown = 0;; Thread.sleep(5)) {
                for (long due = (System.nanoTime() - start) * rate / 1_000_000_000; thrown < due;) {
                    thrown += Feed.isIdentifier("unknown") ? 0 : 1;
                }
            }
        });
    }

    static final class Feed {
        static boolean isIdentifier(String text) {
            try {
                Stage.sink = UUID.fromString(text);
                return true;
            } catch (IllegalArgumentException expected) {
                return false;
            }
        }
    }
}
