import java.io.BufferedReader;
import java.io.InputStreamReader;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Emits numbered events as the lines of its input say, and answers each line with the count. */
public class Counter {
    @Name("test.Tick")
    static class Tick extends Event {
        long number;
        String text;
    }

    /** Registered by its first use. */
    @Name("test.Late")
    static class Late extends Event {
        long number;
        long lateness;
    }

    private static long count;

    private static void tick() {
        Tick event = new Tick();
        event.number = count++;
        event.text = "the tick that has the number " + event.number / 10 * 10;
        event.commit();
    }

    private static void late() {
        Late event = new Late();
        event.number = count++;
        event.lateness = 1;
        event.commit();
    }

    /** Starting a recording begins a chunk, and so does stopping it. */
    private static void rotate() {
        try (Recording brief = new Recording()) {
            brief.start();
            tick();
        }
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null;) {
            String[] words = line.split(" ");
            for (int left = Integer.parseInt(words[1]); left > 0; left--) {
                switch (words[0]) {
                    case "tick" -> tick();
                    case "late" -> late();
                    default -> rotate();
                }
            }
            System.out.println(count);
        }
    }
}
