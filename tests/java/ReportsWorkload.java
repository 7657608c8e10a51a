import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Does a little of everything that a report looks at. It is its own agent, so that it can redefine
 * classes, and it keeps to Java 8, so that every release can record it.
 */
public final class ReportsWorkload {
    private static final int ROUNDS = 8;
    private static final List<Object> LEAKED = new ArrayList<>();
    private static Instrumentation instrumentation;
    private static volatile Object sink;

    private ReportsWorkload() {}

    private interface Task {
        void run() throws Exception;
    }

    static final class Patched {}

    static final class Finalized {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            sink = "finalized";
        }
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    public static void main(String[] arguments) throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            int size = 1000 << round;
            together("worker", () -> compute(size), ReportsWorkload::allocate, () -> leak(size));
            contend(new Object());
            contend(LEAKED);
            useFile(new File("data-" + round % 3), size);
            useSocket(size);
            fail(round);
            modifyClasses();
            pin();
            collect();
            Thread.sleep(300);
        }
    }

    private static Runnable unchecked(Task task) {
        return () -> {
            try {
                task.run();
            } catch (Exception problem) {
                throw new IllegalStateException(problem);
            }
        };
    }

    private static void together(String name, Task... tasks) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Task task : tasks) {
            threads.add(new Thread(unchecked(task), name + "-" + threads.size()));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void compute(int size) {
        long deadline = System.nanoTime() + 150_000_000;
        while (System.nanoTime() < deadline) {
            double[] numbers = new double[size];
            Arrays.setAll(numbers, Math::sin);
            Arrays.sort(numbers);
            sink = numbers;
        }
    }

    private static void allocate() {
        for (int i = 0; i < 200_000; i++) {
            sink = i % 100 == 0 ? new long[i / 100][2] : "order " + i;
        }
        sink = new Finalized();
    }

    private static void leak(int size) {
        for (int i = 0; i < 20; i++) {
            LEAKED.add(i % 2 == 0 ? new byte[size] : new String[size / 8]);
        }
        LEAKED.add(new Finalized());
    }

    private static void contend(Object lock) throws InterruptedException {
        Task hold = () -> {
            synchronized (lock) {
                Thread.sleep(12);
                lock.wait(3);
            }
            LockSupport.parkNanos(2_000_000);
        };
        together("rival", hold, hold, hold);
    }

    private static void useFile(File path, int size) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            file.write(new byte[size]);
            file.getChannel().force(true);
            file.seek(0);
            file.readFully(new byte[size / 2]);
        }
    }

    private static void useSocket(int size) throws IOException, InterruptedException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Task send = () -> {
                try (Socket socket = server.accept(); OutputStream out = socket.getOutputStream()) {
                    Thread.sleep(30);
                    out.write(new byte[size]);
                }
            };
            Task receive = () -> {
                try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                    readAll(socket.getInputStream());
                }
            };
            together("peer", send, receive);
        }
    }

    private static byte[] readAll(InputStream in) throws IOException {
        byte[] bytes = new byte[1 << 20];
        int length = 0;
        for (int count = 0; count >= 0; count = in.read(bytes, length, bytes.length - length)) {
            length += count;
        }
        return Arrays.copyOf(bytes, length);
    }

    @SuppressWarnings("restricted")
    private static void fail(int round) {
        List<Task> failures = Arrays.asList(()
                                                    -> Integer.parseInt("round " + round % 3),
                () -> System.load("/dev/null"), () -> {
                    throw new AssertionError();
                }, () -> Class.forName("Absent"));
        for (Task failure : failures) {
            try {
                failure.run();
            } catch (Exception | LinkageError | AssertionError expected) {
                sink = expected;
            }
        }
    }

    private static void modifyClasses() throws Exception {
        try (InputStream in = Patched.class.getResourceAsStream("ReportsWorkload$Patched.class")) {
            instrumentation.redefineClasses(new ClassDefinition(Patched.class, readAll(in)));
        }
        instrumentation.retransformClasses(Patched.class, Finalized.class);
        URL jar = Patched.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar}, null)) {
            LEAKED.add(loader.loadClass(Patched.class.getName()));
        }
    }

    /** A virtual thread that sleeps under a native frame is pinned in every release. */
    private static void pin() throws Exception {
        Runnable nap = unchecked(() -> {
            try (URLClassLoader loader = new URLClassLoader(new URL[0]) {
                @Override
                protected Class<?> findClass(String name) throws ClassNotFoundException {
                    LockSupport.parkNanos(25_000_000);
                    throw new ClassNotFoundException(name);
                }
            }) {
                Class.forName("Slow", false, loader);
            } catch (ClassNotFoundException expected) {
                sink = expected;
            }
        });
        try {
            Object thread =
                    Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, nap);
            ((Thread) thread).join();
        } catch (NoSuchMethodException beforeJava21) {
            nap.run();
        }
    }

    @SuppressWarnings({"deprecation", "removal"})
    private static void collect() {
        System.gc();
        System.runFinalization();
        sink = System.getSecurityManager();
    }
}
