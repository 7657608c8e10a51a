package incidents;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** A server on the loopback interface that answers each byte with a line, after a delay. */
final class Backend {
    private final InetAddress address;
    private final ServerSocket listener;
    private final Stage stage;
    private final String thread;
    private final long delayMillis;
    private int connections;

    /** The host is only a label for 127.0.0.1: nothing is looked up. */
    Backend(Stage stage, String host, long delayMillis) throws IOException {
        this.stage = stage;
        this.delayMillis = delayMillis;
        thread = stage.name(host + "-server");
        address = InetAddress.getByAddress(stage.name(host) + ".test", new byte[] {127, 0, 0, 1});
        listener = new ServerSocket(0, 50, address);
    }

    int port() {
        return listener.getLocalPort();
    }

    Connection connect() throws IOException {
        Socket near = new Socket(address, port());
        Socket far = listener.accept();
        near.setTcpNoDelay(true);
        far.setTcpNoDelay(true);
        stage.once(thread + "-" + ++connections, () -> serve(far));
        return new Connection(near);
    }

    private void serve(Socket socket) throws IOException, InterruptedException {
        while (socket.getInputStream().read() >= 0) {
            Thread.sleep(delayMillis);
            socket.getOutputStream().write(new byte[] {'o', 'k', '\n'});
        }
    }

    /** Callers read from it themselves, so that theirs is the first application frame. */
    static final class Connection {
        final BufferedReader replies;
        private final Socket socket;

        Connection(Socket socket) throws IOException {
            this.socket = socket;
            replies = new BufferedReader(
                    new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
        }

        void ask() throws IOException {
            socket.getOutputStream().write('?');
        }
    }
}
