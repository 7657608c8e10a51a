import java.io.IOException;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.List;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** What the workloads share: settings that keep the machine out of a recording. */
final class Recordings {
    /** Events that carry paths, host names, addresses or the environment. */
    private static final List<String> PRIVATE_EVENTS = List.of("ActiveRecording", "CPUInformation",
            "ContainerConfiguration", "FileForce", "FileRead", "FileWrite", "HeapDump",
            "InitialEnvironmentVariable", "InitialSecurityProperty", "InitialSystemProperty",
            "JavaAgent", "JavaErrorThrow", "JavaExceptionThrow", "ModuleExport", "ModuleRequire",
            "NativeAgent", "NativeLibrary", "NativeLibraryLoad", "NativeLibraryUnload",
            "NetworkUtilization", "OSInformation", "ProcessStart", "StringFlag",
            "StringFlagChanged", "SystemProcess", "ThreadDump", "VirtualizationInformation");

    private Recordings() {}

    /** Returns an unstarted, unlimited recording: the stock profile without the private events. */
    static Recording profile() throws IOException, ParseException {
        Recording recording = new Recording(Configuration.getConfiguration("profile"));
        for (String name : PRIVATE_EVENTS) {
            recording.disable("jdk." + name);
        }
        return recording;
    }

    /** Stops the recording, writes it to the file and releases it. */
    static void save(Recording recording, String file) throws IOException {
        recording.stop();
        recording.dump(Path.of(file));
        recording.close();
    }
}
