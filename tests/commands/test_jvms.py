"""Which chunks belong to which JVM."""

from harness import TineTest
from made_up import DURATION, START, Chunk

MILLISECOND = 10**6
BANNER = "OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE {}, built on Oct  4 2025"
BY_JVM = """SELECT pid, count(event_id) FROM jvms LEFT JOIN Value ON jvm_id = jvms.id
            GROUP BY jvms.id ORDER BY jvms.id"""


def recorded(values, pid=None, version="(1.8.0_472-b08)", **clock):
    """With a `pid`, the JVM names itself after all the values."""
    chunk = Chunk(**clock)
    chunk.declare_event("Value", {"text": "java.lang.String"})
    chunk.declare_event("jdk.JVMInformation", {"jvmVersion": "java.lang.String",
                                               "jvmStartTime": "long", "pid": "long"})
    for value in values:
        chunk.add_event("Value", chunk.ticks, 0, value)
    if pid:
        chunk.add_event("jdk.JVMInformation", chunk.ticks, 0, BANNER.format(version),
                        (chunk.start - chunk.ticks) // MILLISECOND, pid)
    return bytes(chunk)


class JvmTest(TineTest):
    def test_nameless_jvms_that_start_together_stay_apart(self):
        first, second = recorded("a"), recorded("bc", start=START + 100 * MILLISECOND)
        for traces in ([self.write("both", first + second)],
                       [self.write("first", first), self.write("second", second)]):
            self.assertEqual(self.sql(BY_JVM, *traces), [(None, 1), (None, 2)])

    def test_a_clock_may_drift_from_chunk_to_chunk(self):
        later = recorded("bc", start=START + DURATION + 100 * MILLISECOND, ticks=DURATION)
        self.assertEqual(self.sql(BY_JVM, self.write("both", recorded("a") + later)), [(None, 3)])

    def test_a_large_chunk_may_name_its_jvm_late(self):
        large = recorded(["x" * 2**20] * 34, pid=8)
        self.assertEqual(self.sql(BY_JVM, self.write("both", recorded("a", pid=7) + large)),
                         [(7, 1), (8, 34)])

    def test_the_version_is_the_release_and_not_the_vendor(self):
        for version in ("(1.8.0_472-b08)", "(Zulu 8.90.0.19-CA-linux64) (1.8.0_472-b08)"):
            trace = self.write("trace", recorded("a", pid=7, version=version))
            self.assertEqual(self.sql_value("SELECT version FROM jvms", trace), "1.8.0_472-b08")
