package incidents;

import java.util.UUID;

/** Far more exceptions than JDK 25 writes events for, and than earlier JDKs write any for. */
final class Exceptions {
    private Exceptions() {}

    static void prepare(Stage stage, String form) {
        String thread = stage.name("feed-parser");
        int rate = stage.size(20_000);
        boolean isOwn = form.equals("own");
        if (isOwn) {
            stage.blame("exceptions", thread, Limits.class, "demand");
        } else {
            stage.blame("exceptions", thread, Feed.class, "identify");
        }
        stage.tell("object", (isOwn ? Refusal.class : IllegalArgumentException.class).getName());
        stage.tell("rate", rate);
        stage.once(thread, () -> throwSteadily(rate, isOwn ? Limits::demand : Feed::identify));
    }

    private static void throwSteadily(int rate, Runnable failing) throws InterruptedException {
        long start = System.nanoTime();
        for (long thrown = 0;; Thread.sleep(5)) {
            for (long due = (System.nanoTime() - start) * rate / 1_000_000_000; thrown < due;) {
                try {
                    failing.run();
                } catch (IllegalArgumentException expected) {
                    thrown++;
                }
            }
        }
    }

    static final class Feed {
        static void identify() {
            Stage.sink = UUID.fromString("unknown");
        }
    }

    static final class Limits {
        static void demand() {
            throw new Refusal();
        }
    }

    /** Its constructor is the first application frame, and is not the site. */
    static final class Refusal extends IllegalArgumentException {
        private static final long serialVersionUID = 1;
    }
}
