import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/**
 * The shop behind the bundled sample. Usage: {@code OrderService OUTPUT}.
 *
 * <p>Its batch job makes two mistakes. Six seconds in, it recounts the stock while holding the lock
 * that every request needs. Later it loads the whole order history and forces a collection.
 */
public final class OrderService {
    private static final Duration RUN_TIME = Duration.ofSeconds(20);
    private static final int REQUEST_THREADS = 8;
    private static final int PRODUCTS = 4096;
    private static final List<String> PLAIN_EVENTS = List.of("ActiveSetting", "ExecuteVMOperation",
            "GarbageCollection", "GCConfiguration", "GCHeapConfiguration", "GCHeapSummary",
            "GCPhasePause", "JVMInformation", "SafepointBegin", "SafepointEnd",
            "SafepointStateSynchronization", "SystemGC", "ThreadEnd", "ThreadStart");
    private static final List<String> WAIT_EVENTS =
            List.of("JavaMonitorEnter", "SocketRead", "ThreadPark", "ThreadSleep");

    @Name("shop.Request")
    @Label("Request")
    @Description("One HTTP request, from when a thread takes it until the response")
    @Category("Shop")
    @StackTrace(false)
    static final class Request extends Event {
        @Label("Request Id") long requestId;
        @Label("Route") String route;
        @Label("Status") int status;
        @Label("Time in Queue") @Timespan long queued;
    }

    @Name("shop.BatchJob")
    @Label("Batch Job")
    @Category("Shop")
    static final class BatchJob extends Event {
        @Label("Job") String job;
    }

    /** A step that may block. */
    private interface Task {
        void run() throws IOException, InterruptedException;
    }

    static final class Inventory {
        private final int[] stock = new int[PRODUCTS];

        Inventory() {
            Arrays.fill(stock, 1000);
        }

        synchronized boolean isAvailable(int product) {
            return stock[product] > 0;
        }

        synchronized void reserve(int product) {
            stock[product]--;
        }

        synchronized void recountStock(Duration length) {
            long deadline = System.nanoTime() + length.toNanos();
            for (int product = 0; System.nanoTime() < deadline; product++) {
                stock[product % PRODUCTS] = replayLedger(product);
            }
        }

        private static int replayLedger(int product) {
            int balance = product;
            for (int entry = 0; entry < 200_000; entry++) {
                balance = (balance * 31 + entry) % 997;
            }
            return 100 + Math.abs(balance);
        }
    }

    static final class Pricing {
        private Pricing() {}

        static long bestOffer(int product) {
            long[] offers = new long[30_000];
            for (int index = 0; index < offers.length; index++) {
                offers[index] = discountedPrice(product, index);
            }
            return Arrays.stream(offers).min().orElseThrow();
        }

        private static long discountedPrice(int product, int offer) {
            long cents = 500 + product;
            for (int rule = 1; rule <= 20; rule++) {
                cents += (cents * offer + rule) % 7 - 3;
            }
            return cents;
        }
    }

    /** A payment provider on the loopback interface, which answers one client at a time. */
    static final class PaymentGateway {
        private final InetAddress address =
                InetAddress.getByAddress("payments.example", new byte[] {127, 0, 0, 1});
        private final ServerSocket server = new ServerSocket(0, REQUEST_THREADS, address);

        PaymentGateway() throws IOException {}

        void serve() throws IOException, InterruptedException {
            while (true) {
                try (Socket client = server.accept()) {
                    Thread.sleep(random(15, 45));
                    client.getOutputStream().write(random(0, 20) == 0 ? 0 : 1);
                }
            }
        }

        boolean authorise() throws IOException {
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(address, server.getLocalPort()));
                return socket.getInputStream().read() == 1;
            }
        }
    }

    private record OrderLine(long cents, OrderLine previous) {}

    private final Inventory inventory = new Inventory();
    private final PaymentGateway payments = new PaymentGateway();
    private final BlockingQueue<Integer> shipments = new LinkedBlockingQueue<>();
    private final List<OrderLine> history = new ArrayList<>();
    private final ExecutorService requestPool = Executors.newFixedThreadPool(
            REQUEST_THREADS, Thread.ofPlatform().name("http-exec-", 1).factory());

    private OrderService() throws IOException {}

    public static void main(String[] arguments) throws Exception {
        OrderService service = new OrderService();
        Recording recording = newRecording();
        recording.start();
        startDaemon("payment-gateway", service.payments::serve);
        startDaemon("shipping-consumer", service::consumeShipments);
        startDaemon("batch-worker", service::runBatchJobs);
        startDaemon("http-acceptor", service::acceptRequests).join();
        Recordings.save(recording, arguments[0]);
    }

    private static Recording newRecording() {
        // A type first used mid-recording would add a second copy of all the metadata.
        FlightRecorder.register(Request.class);
        FlightRecorder.register(BatchJob.class);
        Recording recording = new Recording();
        PLAIN_EVENTS.forEach(name -> recording.enable("jdk." + name));
        for (String name : WAIT_EVENTS) {
            recording.enable("jdk." + name).withThreshold(Duration.ofMillis(10)).withStackTrace();
        }
        recording.enable("jdk.CPULoad").withPeriod(Duration.ofMillis(250));
        recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
        recording.enable("jdk.ObjectAllocationSample").with("throttle", "50/s").withStackTrace();
        return recording;
    }

    private void acceptRequests() throws InterruptedException {
        long deadline = System.nanoTime() + RUN_TIME.toNanos();
        long requestId = 1;
        while (System.nanoTime() < deadline) {
            for (int burst = random(1, 6); burst > 0; burst--) {
                submit(requestId++);
            }
            Thread.sleep(random(15, 60));
        }
        requestPool.shutdown();
        requestPool.awaitTermination(5, TimeUnit.SECONDS);
    }

    private void submit(long requestId) {
        long arrival = System.nanoTime();
        requestPool.execute(() -> run(() -> handle(requestId, arrival)));
    }

    private void handle(long requestId, long arrival) throws IOException {
        Request request = new Request();
        request.begin();
        request.requestId = requestId;
        request.queued = System.nanoTime() - arrival;
        int product = random(0, PRODUCTS);
        boolean isOrder = random(0, 6) == 0;
        request.route = isOrder ? "POST /orders" : "GET /products";
        request.status = isOrder ? placeOrder(product) : showProduct(product);
        request.commit();
    }

    private int showProduct(int product) {
        return inventory.isAvailable(product) && Pricing.bestOffer(product) > 0 ? 200 : 404;
    }

    private int placeOrder(int product) throws IOException {
        inventory.reserve(product);
        if (!payments.authorise()) {
            return 402;
        }
        shipments.add(product);
        return 201;
    }

    private void consumeShipments() throws InterruptedException {
        while (true) {
            planRoute(shipments.take());
        }
    }

    private static void planRoute(int product) {
        int[] distances = ThreadLocalRandom.current().ints(60_000, 0, product + 1000).toArray();
        Arrays.sort(distances);
    }

    private void runBatchJobs() throws InterruptedException {
        Thread.sleep(6000);
        runJob("recount-stock", () -> inventory.recountStock(Duration.ofMillis(2400)));
        Thread.sleep(4500);
        runJob("sales-report", this::buildSalesReport);
        Thread.sleep(RUN_TIME);
    }

    private static void runJob(String name, Task task) {
        BatchJob job = new BatchJob();
        job.job = name;
        job.begin();
        run(task);
        job.commit();
    }

    private void buildSalesReport() throws InterruptedException {
        for (int page = 0; page < 60; page++) {
            loadHistoryPage();
            Thread.sleep(15);
        }
        history.sort(Comparator.comparingLong(OrderLine::cents));
        System.gc();
        history.clear();
    }

    private void loadHistoryPage() {
        for (int order = 0; order < 25_000; order++) {
            OrderLine lines = null;
            for (int line = 0; line < 8; line++) {
                lines = new OrderLine(random(100, 10_000), lines);
            }
            history.add(lines);
        }
    }

    private static Thread startDaemon(String name, Task task) {
        return Thread.ofPlatform().name(name).daemon().start(() -> run(task));
    }

    private static void run(Task task) {
        try {
            task.run();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static int random(int least, int bound) {
        return ThreadLocalRandom.current().nextInt(least, bound);
    }
}
