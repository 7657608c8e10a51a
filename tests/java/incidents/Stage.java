package incidents;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/**
 * Stages one incident over background noise, records it, and writes down who did it.
 * Usage: {@code Stage SCENARIO VARIANT SETTINGS}; leaves incident.jfr and incident.truth.
 *
 * <p>The variant decides thread names and sizes here. Classes and methods are renamed before they
 * are compiled: staging.py looks for the arguments of {@link #blame} and {@link #acquit}.
 */
public final class Stage {
    /** Events that describe the machine, and bulky ones that say nothing about an incident. */
    private static final String OMITTED_EVENTS = "ActiveRecording CPUInformation JavaAgent "
            + "ContainerConfiguration InitialEnvironmentVariable InitialSecurityProperty "
            + "InitialSystemProperty ModuleExport ModuleRequire NativeAgent NativeLibrary "
            + "NativeLibraryLoad NativeLibraryUnload NetworkUtilization OSInformation StringFlag "
            + "SystemProcess VirtualizationInformation";
    private static final List<String> WORDS = List.of("amber", "birch", "cobalt", "delta", "ember",
            "fjord", "garnet", "harbor", "indigo", "juniper", "kestrel", "lumen", "marble");

    /** Keeps the compiler from dropping work whose result nobody needs. */
    static volatile Object sink;
    static volatile long total;

    interface Work {
        void run() throws Exception;
    }

    private final int variant;
    private final Random random;
    private final Recording recording;
    private final List<String> truth = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();

    private Stage(int variant, String settings) throws IOException, ParseException {
        this.variant = variant;
        random = new Random(variant * 0x9E3779B97F4A7C15L);
        recording = new Recording(Configuration.getConfiguration(settings));
        for (String name : OMITTED_EVENTS.split(" ")) {
            recording.disable("jdk." + name);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Stage stage = new Stage(Integer.parseInt(arguments[1]), arguments[2]);
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Noise.prepare(stage);
        String[] scenario = arguments[0].split("-", 2);
        stage.prepare(scenario[0], scenario[1]);
        stage.perform(scenario[0].equals("cpu") || scenario[0].equals("leak") ? 8000 : 5000);
        System.exit(0);
    }

    private void prepare(String family, String form) throws Exception {
        switch (family) {
            case "healthy":
                Healthy.prepare(this, form);
                break;
            case "safepoint":
                LateThreads.prepare(this, form);
                break;
            case "gc":
                Pauses.prepare(this, form);
                break;
            case "lock":
                Locks.prepare(this, form);
                break;
            case "allocation":
                Allocations.prepare(this);
                break;
            case "leak":
                Leaks.prepare(this, form);
                break;
            case "cpu":
                Spikes.prepare(this);
                break;
            case "pinning":
                Pins.prepare(this, form);
                break;
            case "io":
                SlowCalls.prepare(this, form);
                break;
            case "exceptions":
                Exceptions.prepare(this, form);
                break;
            default:
                throw new IllegalArgumentException(family);
        }
    }

    private void perform(long millis) throws IOException, InterruptedException {
        recording.start();
        threads.forEach(Thread::start);
        Thread.sleep(millis);
        recording.stop();
        recording.dump(Path.of("incident.jfr"));
        Files.write(Path.of("incident.truth"), truth);
    }

    Recording recording() {
        return recording;
    }

    /** The usual size, or in a variant anything from 0.75 to 1.35 times that. */
    int size(int usual) {
        return variant == 0 ? usual : (int) Math.round(usual * (0.75 + 0.6 * random.nextDouble()));
    }

    /** The usual name, or in a variant one that gives nothing away. */
    String name(String usual) {
        return variant == 0 ? usual : word() + "-" + word() + (char) ('a' + random.nextInt(26));
    }

    private String word() {
        return WORDS.get(random.nextInt(WORDS.size()));
    }

    /** Runs the work on a thread that starts with the recording. */
    void once(String thread, Work work) {
        threads.add(new Thread(unchecked(work), thread));
    }

    /** The same, over and over, with a rest before each turn. */
    void repeat(String thread, long restMillis, Work work) {
        once(thread, () -> {
            while (true) {
                Thread.sleep(restMillis);
                work.run();
            }
        });
    }

    static Runnable unchecked(Work work) {
        return () -> {
            try {
                work.run();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        };
    }

    static long after(long millis) {
        return System.nanoTime() + millis * 1_000_000;
    }

    /** Writes down a fact. A key that is given several times has several right answers. */
    void tell(String key, Object value) {
        truth.add(key + "=" + value);
    }

    /** The thread may be the name of a pool, or null if no one thread is to blame. */
    void blame(String kind, String thread, Class<?> type, String method) {
        tell("kind", kind);
        if (thread != null) {
            tell("thread", thread);
        }
        tell("method", type.getName() + "." + method);
    }

    /** Names a bystander that looks guilty. */
    void acquit(String thread, Class<?> type, String method) {
        tell("innocent_thread", thread);
        tell("innocent_method", type.getName() + "." + method);
    }
}
