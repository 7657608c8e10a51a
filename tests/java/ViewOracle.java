import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Runs `jfr view` for many views in one JVM, which needs jdk.jfr.internal.tool opened. Arguments:
 * the recording, then the views. Each view's output follows a form feed and a line with its name.
 */
public final class ViewOracle {
    private ViewOracle() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        System.setOut(new PrintStream(System.out, true, StandardCharsets.UTF_8));
        Class<?> command = Class.forName("jdk.jfr.internal.tool.View");
        Constructor<?> create = command.getDeclaredConstructor();
        Method execute = command.getDeclaredMethod("execute", Deque.class);
        create.setAccessible(true);
        execute.setAccessible(true);
        for (String view : List.of(arguments).subList(1, arguments.length)) {
            System.out.println("\f" + view);
            try {
                execute.invoke(create.newInstance(),
                        new ArrayDeque<>(List.of("--width", "900", view, arguments[0])));
            } catch (InvocationTargetException failure) {
                System.out.println("\nView failed: " + failure.getCause());
            }
        }
    }
}
