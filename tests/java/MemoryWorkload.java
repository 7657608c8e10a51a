import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.Recording;

/**
 * Records one scene into SCENE.jfr, with only the events that it needs. Runs on JDK 8 and later.
 */
public final class MemoryWorkload {
    private static final int STEPS = 200;
    private static final int STEP_MILLISECONDS = 25;
    private static final List<Object> KEPT = new ArrayList<>();
    private static volatile Object sink;

    private MemoryWorkload() {}

    interface Work {
        void run() throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        String scene = arguments[0];
        try (Recording recording = new Recording()) {
            if (scene.equals("locks")) {
                stageLocks();
                recording.enable("jdk.ThreadDump").with("period", "endChunk");
                recording.start();
            } else {
                enableMemoryEvents(recording, !scene.equals("churn"));
                recording.start();
                repeat(scene);
            }
            recording.stop();
            recording.dump(Paths.get(scene + ".jfr"));
        }
        System.exit(0);
    }

    private static void enableMemoryEvents(Recording recording, boolean withPaths) {
        for (String name : "GCHeapSummary GarbageCollection ThreadStart ThreadEnd".split(" ")) {
            recording.enable("jdk." + name);
        }
        for (String name : "JavaThread ClassLoading DirectBuffer".split(" ")) {
            recording.enable("jdk." + name + "Statistics").withPeriod(Duration.ofMillis(250));
        }
        recording.enable("jdk.ClassDefine").withStackTrace();
        recording.enable("jdk.ThreadStart").withStackTrace();
        recording.enable("jdk.GCHeapConfiguration").with("period", "beginChunk");
        recording.enable("jdk.ClassLoaderStatistics").with("period", "endChunk");
        recording.enable("jdk.OldObjectSample")
                .withStackTrace()
                .with("cutoff", withPaths ? "infinity" : "0 ns");
    }

    private static void repeat(String scene) throws Exception {
        byte[] plugin = Files.readAllBytes(Paths.get("MemoryWorkload$Plugin.class"));
        Shop shop = new Shop();
        KEPT.add(shop);
        for (int step = 0; step < STEPS; step++) {
            if (scene.equals("growth")) {
                openConnection();
                loadPlugins(plugin);
                KEPT.add(ByteBuffer.allocateDirect(768 << 10));
            } else {
                shop.serve(scene.equals("churn"));
                makeGarbage();
            }
            Thread.sleep(STEP_MILLISECONDS);
        }
    }

    private static void makeGarbage() {
        for (int i = 0; i < 200; i++) {
            sink = new char[4096];
        }
    }

    /** Its carts have a collection of their own, which is not the leak. */
    static final class Shop {
        private final ArrayDeque<Cart> openCarts = new ArrayDeque<>();

        void serve(boolean closesCarts) {
            for (int i = 0; i < 30; i++) {
                openCarts.add(new Cart());
                if (closesCarts && openCarts.size() > 1000) {
                    openCarts.remove();
                }
            }
        }
    }

    static final class Cart {
        private final List<byte[]> pictures = new ArrayList<>();

        Cart() {
            pictures.add(new byte[12 << 10]);
        }
    }

    private static void openConnection() {
        for (int i = 0; i < 2; i++) {
            KEPT.add(Executors.newFixedThreadPool(1).submit(() -> LockSupport.park()));
        }
    }

    static final class Plugin {}

    static final class PluginLoader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    private static void loadPlugins(byte[] code) {
        for (int i = 0; i < 16; i++) {
            KEPT.add(new PluginLoader().define(code));
        }
    }

    private static void start(String name, Work work) {
        new Thread(() -> {
            try {
                work.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }, name).start();
    }

    /** A deadlock through a monitor and a lock, a queue behind a sleeper, and a waiter. */
    private static void stageLocks() throws InterruptedException {
        Object ledger = new Object();
        Object printer = new Object();
        Object bell = new Object();
        ReentrantLock vault = new ReentrantLock();
        start("teller", () -> holdThen(ledger, () -> vault.lock()));
        start("guard \"night\"\nshift", () -> {
            vault.lock();
            Thread.sleep(200);
            holdThen(ledger, () -> {});
        });
        start("hog", () -> holdThen(printer, () -> Thread.sleep(60_000)));
        start("listener", () -> holdThen(bell, () -> bell.wait()));
        Thread.sleep(1000);
        start("auditor", () -> holdThen(ledger, () -> {}));
        start("ringer", () -> holdThen(bell, () -> Thread.sleep(60_000)));
        for (int i = 1; i <= 5; i++) {
            start("clerk-" + i, () -> holdThen(printer, () -> {}));
        }
        Thread.sleep(1000);
    }

    private static void holdThen(Object monitor, Work work) throws Exception {
        synchronized (monitor) {
            Thread.sleep(200);
            work.run();
        }
    }
}
