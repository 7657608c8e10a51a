package incidents;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A slow peer or file. The longest reads of all are those of the idle connections in the noise. */
final class SlowCalls {
    /** A named pipe, made by staging.py, which stands in for a file on a slow disk. */
    private static final String SLOW_FILE = "archive.dat";

    private SlowCalls() {}

    static void prepare(Stage stage, String form) throws IOException {
        String pool = stage.name("order-worker");
        int delay = stage.size(220);
        if (form.equals("socket")) {
            Backend backend = new Backend(stage, "stock", delay);
            stage.blame("slow-io", pool, StockClient.class, "reserve");
            stage.tell("object", ":" + backend.port());
            for (int i = 1; i <= 2; i++) {
                Backend.Connection connection = backend.connect();
                stage.repeat(
                        pool + "-" + i, stage.size(300), () -> StockClient.reserve(connection));
            }
        } else {
            stage.blame("slow-io", pool, Archive.class, "restore");
            stage.tell("object", SLOW_FILE);
            stage.once(pool, Archive::restore);
            stage.once(stage.name("disk"), () -> trickle(delay));
        }
    }

    private static void trickle(long delayMillis) throws IOException, InterruptedException {
        try (OutputStream file = new FileOutputStream(SLOW_FILE)) {
            while (true) {
                Thread.sleep(delayMillis);
                file.write(new byte[512]);
            }
        }
    }

    static final class StockClient {
        static void reserve(Backend.Connection connection) throws IOException {
            connection.ask();
            Stage.sink = connection.replies.readLine();
        }
    }

    static final class Archive {
        static void restore() throws IOException, InterruptedException {
            try (InputStream file = new FileInputStream(SLOW_FILE)) {
                while (file.read(new byte[512]) > 0) {
                    Thread.sleep(40);
                }
            }
        }
    }
}
