package incidents;

import java.io.IOException;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** What every healthy service does: idle pools, timers, quiet connections, a little of all else. */
final class Noise {
    private Noise() {}

    static void prepare(Stage stage) throws IOException {
        serveRequests(stage);
        keepConnections(stage);
        Timer timer = new Timer(stage.name("housekeeping"));
        stage.once(stage.name("starter"), () -> timer.schedule(new Tick(), 300, 700));
        Semaphore work = new Semaphore(0);
        stage.repeat(stage.name("mailer"), 0, work::acquire);
        stage.repeat(stage.name("mail-trigger"), stage.size(900), work::release);
    }

    private static void serveRequests(Stage stage) {
        String name = stage.name("http-exec");
        AtomicInteger count = new AtomicInteger();
        ExecutorService pool = Executors.newFixedThreadPool(
                stage.size(6), task -> new Thread(task, name + "-" + count.incrementAndGet()));
        Storefront storefront = new Storefront();
        stage.acquit(name, Storefront.class, "render");
        stage.repeat(
                stage.name("acceptor"), stage.size(40), () -> pool.execute(storefront::render));
    }

    /** Both ends of a keep-alive connection wait far longer than any slow call does. */
    private static void keepConnections(Stage stage) throws IOException {
        Backend.Connection quiet = new Backend(stage, "broker", stage.size(3000)).connect();
        String name = stage.name("subscriber");
        stage.acquit(name, Subscription.class, "receive");
        stage.repeat(name, 0, () -> Subscription.receive(quiet));
        Backend.Connection quick = new Backend(stage, "cache", 0).connect();
        stage.repeat(stage.name("cache-client"), stage.size(250), () -> {
            quick.ask();
            Stage.sink = quick.replies.readLine();
        });
    }

    static final class Subscription {
        static void receive(Backend.Connection connection) throws IOException {
            connection.ask();
            Stage.sink = connection.replies.readLine();
        }
    }

    static final class Storefront {
        private int served;

        void render() {
            long hash = 0;
            for (long end = Stage.after(2); System.nanoTime() < end;) {
                for (int i = 0; i < 20_000; i++) {
                    hash = hash * 31 + (hash >>> 7) + i;
                }
            }
            Stage.sink = new long[4096];
            try {
                Stage.total = hash + Long.parseLong(count() % 10 == 0 ? "none" : "12");
            } catch (NumberFormatException expected) {
                Stage.total = hash;
            }
        }

        private synchronized int count() {
            return ++served;
        }
    }

    static final class Tick extends TimerTask {
        @Override
        public void run() {
            Stage.sink = new byte[1024];
        }
    }
}
