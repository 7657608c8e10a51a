import java.io.IOException;
import java.nio.file.Path;
import jdk.jfr.consumer.EventStream;

/** Counts the events of a live repository, with the JDK's reader, "ordered" or "unordered". */
public final class RepositoryPeer {
    private long count;

    private RepositoryPeer() {}

    public static void main(String[] arguments) throws IOException {
        RepositoryPeer peer = new RepositoryPeer();
        try (EventStream stream = EventStream.openRepository(Path.of(arguments[1]))) {
            stream.setOrdered(arguments[0].equals("ordered"));
            stream.setReuse(true);
            stream.onEvent(event -> peer.count++);
            stream.start();
        }
        System.out.println(peer.count);
    }
}
