import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;

/**
 * A ticket office to record twice and compare. Requests pass through a pool, a lambda, a proxy and
 * reflection, whose generated names differ from run to run.
 *
 * <p>usage: ComparedWorkload FILE SECONDS none|cpu|alloc|lock|spike [flat-out]
 *
 * <p>The third word plants a regression: in applyDiscounts, whose cost is all in the JDK; in
 * printTicket; in reserveSeat; or in applyDiscounts during the middle third only.
 */
public final class ComparedWorkload {
    private static final int WORKERS = 2;
    private static final long REQUEST_GAP = TimeUnit.MILLISECONDS.toNanos(3);
    private static final long WARM_UP = TimeUnit.SECONDS.toNanos(2);
    private static final int[] OFFERS = new Random(1).ints(4000, 0, 0xffff).sorted().toArray();

    private static volatile String planted = "none";
    private static volatile Object result;

    /** What the proxy stands for. */
    public interface Office {
        void sell(Random random);
    }

    /** The work of one request. */
    public static final class Counter implements Office {
        private final Object seats = new Object();

        @Override
        public void sell(Random random) {
            int[] fares = findFares(random);
            applyDiscounts(fares);
            result = groupByRoute(fares);
            result = signTicket(fares);
            reserveSeat(random);
            result = printTicket(fares);
        }

        private int[] findFares(Random random) {
            int[] fares = new int[2000 + random.nextInt(2000)];
            for (int i = 0; i < fares.length; i++) {
                fares[i] = random.nextInt(100000);
            }
            return fares;
        }

        private void applyDiscounts(int[] fares) {
            for (int round = planted.equals("cpu") ? 8 : 1; round > 0; round--) {
                for (int i = 0; i < fares.length; i += 2) {
                    fares[i] = fares[i] * 31 + Arrays.binarySearch(OFFERS, fares[i]) & 0xffff;
                }
            }
        }

        private Map<Integer, Integer> groupByRoute(int[] fares) {
            Map<Integer, Integer> routes = new HashMap<>();
            for (int fare : fares) {
                routes.merge(fare % 1500, fare, Math::min);
            }
            return routes;
        }

        private long signTicket(int[] fares) {
            long signature = 17;
            for (int round = 0; round < 15; round++) {
                for (int fare : fares) {
                    signature = mix(signature, fare);
                }
            }
            return signature;
        }

        private long mix(long signature, int fare) {
            return (signature * 31 + fare) % 1000000007L;
        }

        private void reserveSeat(Random random) {
            synchronized (seats) {
                if (planted.equals("lock") && random.nextInt(20) == 0) {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(25));
                }
            }
        }

        private List<byte[]> printTicket(int[] fares) {
            List<byte[]> pages = new ArrayList<>();
            for (int page = planted.equals("alloc") ? 100 : 8; page > 0; page--) {
                pages.add(new byte[fares.length]);
            }
            return pages;
        }
    }

    private ComparedWorkload() {}

    private static Office newOffice() {
        Counter counter = new Counter();
        InvocationHandler handler = (proxy, method, arguments) -> method.invoke(counter, arguments);
        return (Office) Proxy.newProxyInstance(
                Office.class.getClassLoader(), new Class<?>[] {Office.class}, handler);
    }

    private static void serve(Office office, boolean isFlatOut) {
        Random random = new Random();
        for (long due = System.nanoTime(); !Thread.interrupted();) {
            office.sell(random);
            // An even pace would lock step with the sampler.
            due += (long) (2 * REQUEST_GAP * random.nextDouble());
            if (!isFlatOut) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        long third = TimeUnit.SECONDS.toNanos(Long.parseLong(arguments[1])) / 3;
        boolean isSpike = arguments[2].equals("spike");
        planted = isSpike ? "none" : arguments[2];
        Recording recording = Recordings.profile();
        Office office = newOffice();
        ExecutorService pool = Executors.newFixedThreadPool(WORKERS);
        for (int i = 0; i < WORKERS; i++) {
            pool.execute(() -> serve(office, arguments.length > 3));
        }
        TimeUnit.NANOSECONDS.sleep(WARM_UP);
        recording.start();
        for (int part = 0; part < 3; part++) {
            planted = isSpike ? (part == 1 ? "cpu" : "none") : arguments[2];
            TimeUnit.NANOSECONDS.sleep(third);
        }
        Recordings.save(recording, arguments[0]);
        pool.shutdownNow();
    }
}
