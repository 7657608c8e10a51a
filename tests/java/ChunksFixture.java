import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/**
 * Records three chunks of one JVM. Usage: {@code ChunksFixture OUTPUT}; runs on JDK 17.
 *
 * <p>Three threads take turns at events numbered 0 to 89 in time order, 30 to a chunk. The thread
 * "before-rename" is "after-rename" from the second chunk on. The type test.Late is registered at
 * the end of the second chunk, and has one event there and one in the third.
 */
public final class ChunksFixture {
    private static final int EVENTS_PER_CHUNK = 30;

    @Name("test.Numbered")
    static final class Numbered extends Event {
        int number;
    }

    @Name("test.Late")
    static final class Late extends Event {
        int chunk;
    }

    private final List<ExecutorService> workers =
            Stream.of("worker-1", "worker-2", "before-rename").map(ChunksFixture::worker).toList();
    private int nextNumber;

    private ChunksFixture() {}

    public static void main(String[] arguments) throws Exception {
        ChunksFixture fixture = new ChunksFixture();
        try {
            fixture.record(arguments[0]);
        } finally {
            fixture.workers.forEach(ExecutorService::shutdown);
        }
    }

    private static ExecutorService worker(String name) {
        return Executors.newSingleThreadExecutor(task -> new Thread(task, name));
    }

    private void record(String file) throws Exception {
        Recording recording = new Recording();
        recording.start();
        emitChunk();
        workers.get(2).submit(() -> Thread.currentThread().setName("after-rename")).get();
        // Starting or stopping any recording ends the current chunk.
        try (Recording rotator = new Recording()) {
            rotator.start();
            emitChunk();
            emitLate(2);
        }
        emitChunk();
        emitLate(3);
        Recordings.save(recording, file);
    }

    private void emitChunk() throws ExecutionException, InterruptedException {
        for (int count = 0; count < EVENTS_PER_CHUNK; count++) {
            int number = nextNumber++;
            workers.get(number % workers.size()).submit(() -> emitNumbered(number)).get();
        }
    }

    private static void emitNumbered(int number) {
        Numbered event = new Numbered();
        event.number = number;
        event.commit();
    }

    private static void emitLate(int chunk) {
        Late event = new Late();
        event.chunk = chunk;
        event.commit();
    }
}
