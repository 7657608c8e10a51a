import jdk.jfr.Event;
import jdk.jfr.Name;

/**
 * Records one event with the given word, collects, says "ready", and waits for its input to end.
 */
public final class Idler {
    @Name("test.Greeting")
    static final class Greeting extends Event {
        String word;
    }

    public static void main(String[] arguments) throws Exception {
        Greeting greeting = new Greeting();
        greeting.word = String.join(" ", arguments);
        greeting.commit();
        if (!greeting.word.equals("quiet")) {
            System.gc();
        }
        System.err.println("ready");
        System.in.read();
    }
}
