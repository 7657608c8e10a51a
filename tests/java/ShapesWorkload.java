import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import jdk.jfr.AnnotationElement;
import jdk.jfr.Event;
import jdk.jfr.EventFactory;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;
import jdk.jfr.ValueDescriptor;

/**
 * Records traces of unusual shapes, for the benchmark.
 *
 * <p>Usage: {@code ShapesWorkload OUTPUT threads|strings|depth|types|plain COUNT}.
 */
public final class ShapesWorkload {
    private static final int DEPTH = 2040;
    private static final int TYPES = 500;
    private static final SplittableRandom RANDOM = new SplittableRandom(1);
    private static volatile byte[] sink;

    @Name("bench.Step")
    @StackTrace(false)
    static final class Step extends Event {
        long number;
        long key;
        String text;
    }

    private ShapesWorkload() {}

    public static void main(String[] arguments) throws Exception {
        int count = Integer.parseInt(arguments[2]);
        Recording recording = Recordings.profile();
        if (arguments[1].equals("depth")) {
            recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
            recording.disable("jdk.ObjectAllocationSample");
        }
        recording.start();
        switch (arguments[1]) {
            case "threads" -> runVirtualThreads(count);
            case "strings" -> commitSteps(count, true);
            case "plain" -> commitSteps(count, false);
            case "depth" -> allocateDeep(count);
            case "types" -> commitTypes(count);
            default -> throw new IllegalArgumentException(arguments[1]);
        }
        Recordings.save(recording, arguments[0]);
    }

    private static void commitStep(long number, long key, String text) {
        Step step = new Step();
        step.begin();
        step.number = number;
        step.key = key;
        step.text = text;
        step.commit();
    }

    /** Pauses now and then, so that the recorder keeps up. */
    private static void commitSteps(int count, boolean areUnique) throws InterruptedException {
        for (int number = 0; number < count; number++) {
            long key = RANDOM.nextLong();
            commitStep(number, key, areUnique ? "/orders/" + new UUID(key, number) : "/cart");
                if (number % 2000 == 0) {
                    Thread.sleep(1);
                }
        }
    }

    private static void runVirtualThreads(int count) throws InterruptedException {
        Semaphore room = new Semaphore(1000);
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int number = 0; number < count; number++) {
                long task = number;
                room.acquire();
                executor.execute(() -> {
                    commitStep(task, task % 1000, "/cart");
                    room.release();
                });
            }
        }
    }

    private static void allocateDeep(int count) {
        for (int number = 0; number < count; number++) {
            left(DEPTH);
        }
    }

    private static void left(int depth) {
        if (depth == 0) {
            sink = new byte[300_000];
        } else if (RANDOM.nextInt(200) == 0) {
            right(depth - 1);
        } else {
            left(depth - 1);
        }
    }

    private static void right(int depth) {
        left(Math.max(depth - 1, 0));
    }

    private static void commitTypes(int count) throws InterruptedException {
        List<EventFactory> factories = new ArrayList<>();
        for (int type = 0; type < TYPES; type++) {
            factories.add(EventFactory.create(
                    List.of(new AnnotationElement(Name.class, "bench.Type" + type),
                            new AnnotationElement(StackTrace.class, false)),
                    List.of(new ValueDescriptor(long.class, "amount" + type % 7))));
        }
        for (int number = 0; number < count; number++) {
            Event event = factories.get(RANDOM.nextInt(TYPES)).newEvent();
            event.set(0, RANDOM.nextLong(1 << 20));
            event.commit();
            if (number % 2000 == 0) {
                Thread.sleep(1);
            }
        }
    }
}
