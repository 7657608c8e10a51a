package incidents;

import java.io.IOException;
import java.util.concurrent.ThreadFactory;

/** Virtual threads block on their carriers, deep in the JDK. Others block longer, unpinned. */
final class Pins {
    private static Backend.Connection settingsServer;

    private Pins() {}

    static void prepare(Stage stage, String form) throws IOException, ReflectiveOperationException {
        Backend backend = new Backend(stage, "tokens", stage.size(120));
        String pool = stage.name("request");
        ThreadFactory threads = virtualThreads(pool + "-");
        if (form.equals("monitor")) {
            stage.blame("pinning", pool, TokenStore.class, "refresh");
            for (int i = 0; i < 2; i++) {
                TokenStore store = new TokenStore(backend.connect());
                stage.repeat(stage.name("dispatcher"), 60, () -> run(threads, store::refresh));
            }
        } else {
            // Since JDK 24 a monitor does not pin, but a class initializer still does.
            stage.blame("pinning", pool, Settings.class, "download");
            settingsServer = backend.connect();
            stage.repeat(stage.name("dispatcher"), 600, () -> run(threads, Settings::use));
        }
        String sleepers = stage.name("poller");
        ThreadFactory unpinned = virtualThreads(sleepers + "-");
        stage.acquit(sleepers, Poller.class, "linger");
        stage.repeat(stage.name("dispatcher"), 10, () -> run(unpinned, Poller::linger));
    }

    /** By reflection, so that the program still compiles for JDK 11. */
    private static ThreadFactory virtualThreads(String prefix) throws ReflectiveOperationException {
        Class<?> type = Class.forName("java.lang.Thread$Builder");
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        type.getMethod("name", String.class, long.class).invoke(builder, prefix, 1L);
        return (ThreadFactory) type.getMethod("factory").invoke(builder);
    }

    private static void run(ThreadFactory threads, Stage.Work work) throws InterruptedException {
        Thread thread = threads.newThread(Stage.unchecked(work));
        thread.start();
        thread.join();
    }

    static final class TokenStore {
        private final Backend.Connection connection;

        TokenStore(Backend.Connection connection) {
            this.connection = connection;
        }

        synchronized void refresh() throws IOException {
            connection.ask();
            Stage.sink = connection.replies.readLine();
        }
    }

    static final class Settings {
        static {
            Stage.unchecked(Settings::download).run();
        }

        static void download() throws IOException {
            for (int i = 0; i < 22; i++) {
                settingsServer.ask();
                Stage.sink = settingsServer.replies.readLine();
            }
        }

        static void use() {
            Stage.total++;
        }
    }

    static final class Poller {
        static void linger() throws InterruptedException {
            Thread.sleep(900);
        }
    }
}
