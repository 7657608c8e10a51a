import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import jdk.jfr.Recording;

/**
 * Records deep and varied stacks: javac compiles a folder over and over, in this process.
 *
 * <p>Usage: {@code StacksWorkload OUTPUT SOURCE_FOLDER MEGABYTES}. It stops at
 * the first chunk boundary past that size, so that the size depends
 * little on the machine's speed. The stack depth is a JVM option.
 */
public final class StacksWorkload {
    private StacksWorkload() {}

    public static void main(String[] arguments) throws Exception {
        String[] compilerArguments = compilerArguments(Path.of(arguments[1]));
        long size = Long.parseLong(arguments[2]) * 1_000_000;
        Recording recording = Recordings.profile();
        recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
        recording.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
        recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
        recording.start();
        while (recording.getSize() < size) {
            compile(compilerArguments);
        }
        Recordings.save(recording, arguments[0]);
    }

    private static String[] compilerArguments(Path folder) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-Xlint:all", "-proc:none", "-d", "out"));
        try (Stream<Path> files = Files.list(folder)) {
            files.map(Path::toString)
                    .filter(name -> name.endsWith(".java"))
                    .sorted()
                    .forEach(arguments::add);
        }
        return arguments.toArray(String[] ::new);
    }

    private static void compile(String[] arguments) {
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
            throw new IllegalStateException("the workload's sources do not compile");
        }
    }
}
