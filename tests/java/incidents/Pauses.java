package incidents;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Long or frequent collections, for four different reasons. */
final class Pauses {
    private static final List<Object[]> RETAINED = new ArrayList<>();

    private Pauses() {}

    static void prepare(Stage stage, String form) throws IOException {
        String thread = stage.name("maintenance");
        switch (form) {
            case "explicit":
                retain(stage.size(3_000_000));
                stage.blame("gc-pause", thread, Janitor.class, "tidy");
                stage.tell("cause", "System.gc()");
                stage.repeat(thread, stage.size(900), Janitor::tidy);
                Allocations.makeGarbage(stage, 40);
                break;
            case "humongous":
                retain(2_000_000);
                int bytes = stage.size(9 << 20);
                stage.blame("gc-pause", thread, Exporter.class, "buffer");
                stage.tell("cause", "humongous");
                stage.repeat(thread, 4, () -> Exporter.buffer(bytes));
                break;
            case "heap":
                retain((int) (Runtime.getRuntime().maxMemory() * 0.74 / 24));
                stage.tell("kind", "gc-pause");
                stage.tell("cause", "heap");
                Object[] sessions = new Object[stage.size(500)];
                stage.repeat(thread, 10, () -> renew(sessions));
                break;
            case "metaspace":
                retain(stage.size(2_000_000));
                stage.blame("gc-pause", thread, Scripts.class, "compile");
                stage.tell("cause", "metaspace");
                byte[] code = Scripts.template();
                stage.repeat(thread, 10, () -> Scripts.compile(code));
                break;
            default:
                throw new IllegalArgumentException(form);
        }
        System.gc();
    }

    /** Keeps that many objects of 24 bytes alive, which makes a full collection slow. */
    static void retain(int count) {
        for (int chain = 0; chain < count / 100; chain++) {
            Object[] link = null;
            for (int i = 0; i < 100; i++) {
                link = new Object[] {link};
            }
            RETAINED.add(link);
        }
    }

    private static void renew(Object[] sessions) {
        for (int i = 0; i < sessions.length; i++) {
            sessions[i] = new byte[8 << 10];
        }
    }

    static final class Janitor {
        static void tidy() {
            System.gc();
        }
    }

    static final class Exporter {
        private static final Object[] RECENT = new Object[3];
        private static int next;

        static void buffer(int bytes) {
            RECENT[next++ % RECENT.length] = new Object[bytes / 4];
        }
    }

    /** Each loader gets a class of its own, and is then dropped. */
    static final class Scripts extends ClassLoader {
        static byte[] template() throws IOException {
            try (InputStream code = Stage.class.getResourceAsStream("Stage.class")) {
                return code.readAllBytes();
            }
        }

        static void compile(byte[] code) {
            for (int i = 0; i < 20; i++) {
                Stage.sink = new Scripts().defineClass(null, code, 0, code.length);
            }
        }
    }
}
