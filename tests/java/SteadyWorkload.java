import jdk.jfr.Event;
import jdk.jfr.Name;

/** Emits so many small events a second, until its input ends. */
public final class SteadyWorkload {
    @Name("bench.Tick")
    static class Tick extends Event {
        long number;
    }

    private SteadyWorkload() {}

    private static void emit(long rate) throws InterruptedException {
        long start = System.nanoTime();
        for (long count = 0;; Thread.sleep(1)) {
            for (long due = (System.nanoTime() - start) / 1000 * rate / 1_000_000; count < due;) {
                Tick tick = new Tick();
                tick.number = count++;
                tick.commit();
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        Thread emitter = new Thread(() -> {
            try {
                emit(Long.parseLong(arguments[0]));
            } catch (InterruptedException interruption) {
                Thread.currentThread().interrupt();
            }
        });
        emitter.setDaemon(true);
        emitter.start();
        System.out.println("ready");
        System.in.readAllBytes();
    }
}
