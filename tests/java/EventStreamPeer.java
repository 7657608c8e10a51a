import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.consumer.EventStream;

/** Prints the number of events in a file, decoded by the JDK's reader in its fastest mode. */
public final class EventStreamPeer {
    private long count;

    private EventStreamPeer() {}

    public static void main(String[] arguments) throws IOException {
        EventStreamPeer peer = new EventStreamPeer();
        try (EventStream stream = EventStream.openFile(Path.of(arguments[0]))) {
            stream.setOrdered(false);
            stream.setReuse(true);
            stream.onEvent(event -> peer.count++);
            stream.start();
        }
        System.out.println(peer.count);
    }
}
