package incidents;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** Runs in which nothing is wrong, though something looks it. */
final class Healthy {
    private Healthy() {}

    static void prepare(Stage stage, String form) throws IOException {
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
            case "acceptors":
                takeTurnsToAccept(stage);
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

    /** Idle threads queue on a lock, behind the one that waits for the next connection. */
    private static void takeTurnsToAccept(Stage stage) throws IOException {
        InetAddress address = InetAddress.getLoopbackAddress();
        ServerSocket shared = new ServerSocket(0, 50, address);
        ServerSocket guarded = new ServerSocket(0, 50, address);
        String pool = stage.name("listener");
        for (int i = 0; i < 3; i++) {
            stage.repeat(pool + "-" + 2 * i, 1, () -> shared.accept().close());
            stage.repeat(pool + "-" + (2 * i + 1), 1, () -> {
                synchronized (guarded) {
                    guarded.accept().close();
        }
    });
}
stage.repeat(stage.name("visitor"), stage.size(500), () -> {
    new Socket(address, shared.getLocalPort()).close();
    new Socket(address, guarded.getLocalPort()).close();
});
}

/** Long collections that stop nobody. */
private static void markConcurrently(Stage stage) {
    Pauses.retain(stage.size(1_500_000));
    System.gc();
    Allocations.makeGarbage(stage, 10);
}
}
