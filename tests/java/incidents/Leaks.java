package incidents;

import java.util.HashMap;
import java.util.Map;

/** A map that only grows, beside a thread that allocates far more and keeps none of it. */
final class Leaks {
    private Leaks() {}

    static void prepare(Stage stage, String form) {
        String thread = stage.name("session-tracker");
        int logins = stage.size(26);
        stage.blame("leak", thread, Sessions.class, "remember");
        if (form.equals("roots")) {
            // What path-to-gc-roots=true does.
            stage.recording().enable("jdk.OldObjectSample").with("cutoff", "infinity");
            stage.tell("object", "historyById");
        }
        stage.repeat(thread, 20, () -> Sessions.remember(logins));
        Allocations.makeGarbage(stage, 80);
    }

    static final class Sessions {
        private static final Map<Integer, byte[]> historyById = new HashMap<>();

        static void remember(int logins) {
            for (int i = 0; i < logins; i++) {
                historyById.put(historyById.size(), new byte[12 << 10]);
            }
        }
    }
}
