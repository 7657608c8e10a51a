import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;

/**
 * Records many small events from 200 threads in four pools.
 *
 * <p>Usage: {@code EventsWorkload OUTPUT ROUNDS}. A round is about 4,000 events.
 */
public final class EventsWorkload {
    private static final List<Pool> POOLS = List.of(new Pool("http-exec", 120),
            new Pool("query-worker", 48), new Pool("consumer", 24), new Pool("scheduler", 8));
    private static final String[] ROUTES = {"/cart", "/login", "/search", "/checkout",
            "/api/v2/orders/history", "/api/v2/catalogue/recommendations"};
    private static final String[] TABLES = {"orders", "customers", "stock", "shipment_tracking"};
    private static final int QUERIES_PER_REQUEST = 3;
    private static final int LOOKUPS_PER_QUERY = 5;
    private static final int ROUNDS_PER_MONITOR_WAIT = 4;

    private record Pool(String name, int size) {}

    @Name("bench.Request")
    @Label("Request")
    @Category("Benchmark")
    static final class Request extends Event {
        long requestId;
        String route;
        int status;
        @DataAmount long responseSize;
    }

    @Name("bench.Query")
    @Label("Query")
    @Category("Benchmark")
    @StackTrace(false)
    static final class Query extends Event {
        long requestId;
        String tableName;
        int rowCount;
    }

    @Name("bench.CacheLookup")
    @Label("Cache Lookup")
    @Category("Benchmark")
    @StackTrace(false)
    static final class CacheLookup extends Event {
        long requestId;
        long cacheKey;
        int shard;
        @DataAmount int entrySize;
        boolean hit;
    }

    private final Object monitor = new Object();
    private final SplittableRandom random;
    private final long firstRequestId;

    private EventsWorkload(int threadNumber, int rounds) {
        random = new SplittableRandom(threadNumber);
        firstRequestId = (long) threadNumber * rounds;
    }

    public static void main(String[] arguments) throws Exception {
        Recording recording = Recordings.profile();
        recording.enable("jdk.ThreadPark").withThreshold(Duration.ZERO);
        recording.enable("jdk.JavaMonitorWait").withThreshold(Duration.ZERO);
        recording.start();
        for (Thread thread : startThreads(Integer.parseInt(arguments[1]))) {
            thread.join();
        }
        Recordings.save(recording, arguments[0]);
    }

    private static List<Thread> startThreads(int rounds) {
        List<Thread> threads = new ArrayList<>();
        for (Pool pool : POOLS) {
            for (int member = 1; member <= pool.size(); member++) {
                EventsWorkload worker = new EventsWorkload(threads.size(), rounds);
                threads.add(new Thread(() -> worker.run(rounds), pool.name() + "-" + member));
            }
        }
        threads.forEach(Thread::start);
        return threads;
    }

    private void run(int rounds) {
        for (int round = 0; round < rounds; round++) {
            serve(firstRequestId + round);
            LockSupport.parkNanos(this, random.nextLong(1_000_000, 20_000_000));
            if (round % ROUNDS_PER_MONITOR_WAIT == 0) {
                awaitWork();
            }
        }
    }

    private void serve(long requestId) {
        Request request = new Request();
        request.begin();
        for (int count = 0; count < QUERIES_PER_REQUEST; count++) {
            query(requestId);
        }
        request.requestId = requestId;
        request.route = pick(ROUTES);
        request.status = random.nextInt(100) == 0 ? 503 : 200;
        request.responseSize = random.nextLong(1L << random.nextInt(8, 22));
        request.commit();
    }

    private void query(long requestId) {
        Query query = new Query();
        query.begin();
        for (int count = 0; count < LOOKUPS_PER_QUERY; count++) {
            lookUp(requestId);
        }
        query.requestId = requestId;
        query.tableName = pick(TABLES);
        query.rowCount = random.nextInt(500);
        query.commit();
    }

    private void lookUp(long requestId) {
        CacheLookup lookup = new CacheLookup();
        lookup.begin();
        lookup.requestId = requestId;
        lookup.cacheKey = random.nextLong();
        lookup.shard = random.nextInt(1024);
        lookup.entrySize = random.nextInt(1 << 20);
        lookup.hit = random.nextInt(10) != 0;
        lookup.commit();
    }

    private void awaitWork() {
        synchronized (monitor) {
            try {
                monitor.wait(random.nextInt(1, 6));
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private String pick(String[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
