import java.util.List;
import jdk.jfr.BooleanFlag;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Frequency;
import jdk.jfr.Label;
import jdk.jfr.MemoryAddress;
import jdk.jfr.Name;
import jdk.jfr.Percentage;
import jdk.jfr.Recording;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;
import jdk.jfr.Unsigned;

/** Records every field type and unit, with awkward values. Usage: {@code TypesFixture OUTPUT}. */
public final class TypesFixture {
    private static final String ESCAPE = "\033";
    private static final String WIDE = "\u6f22\u5b57";
    private static final String EMOJI = "\ud83d\ude00";
    private static final String POOLED = "long enough for the JDK to move it to the string pool";
    private static final long[] EXTREMES = {0, 1, -1, Long.MIN_VALUE, Long.MAX_VALUE};

    @Name("test.Integers")
    @Label("Integers")
    @Description("Each integer type, signed and unsigned")
    @Category({"Test", "Numbers"})
    @StackTrace(false)
    static final class Integers extends Event {
        @Label("Boolean") @Description("True for odd values") boolean booleanValue;
        byte byteValue;
        char charValue;
        short shortValue;
        int intValue;
        long longValue;
        @Unsigned byte unsignedByte;
        @Unsigned short unsignedShort;
        @Unsigned int unsignedInt;
        @Unsigned long unsignedLong;
    }

    @Name("test.Reals")
    @Category({"Test", "Numbers"})
    @StackTrace(false)
    static final class Reals extends Event {
        float floatValue;
        double doubleValue;
    }

    @Name("test.Times")
    @Category({"Test", "Units"})
    @StackTrace(false)
    static final class Times extends Event {
        @Timespan(Timespan.TICKS) long spanTicks;
        @Timespan(Timespan.NANOSECONDS) long spanNanos;
        @Timespan(Timespan.MICROSECONDS) long spanMicros;
        @Timespan(Timespan.MILLISECONDS) long spanMillis;
        @Timespan(Timespan.SECONDS) long spanSeconds;
        @Timespan(Timespan.MILLISECONDS) int spanIntMillis;
        @Timestamp(Timestamp.TICKS) long stampTicks;
        @Timestamp(Timestamp.MILLISECONDS_SINCE_EPOCH) long stampMillis;
    }

    @Name("test.Units")
    @Category({"Test", "Units"})
    @StackTrace(false)
    static final class Units extends Event {
        @DataAmount(DataAmount.BYTES) long bytes;
        @DataAmount(DataAmount.BITS) long bits;
        @DataAmount(DataAmount.BYTES) @Frequency long byteRate;
        @DataAmount(DataAmount.BITS) @Frequency double bitRate;
        @Frequency long hertz;
        @Percentage float floatShare;
        @Percentage double doubleShare;
        @MemoryAddress long address;
        @MemoryAddress @Unsigned long unsignedAddress;
        @BooleanFlag boolean flag;
    }

    @Name("test.Text")
    @Category("Test")
    @StackTrace(false)
    static final class Text extends Event {
        String kind;
        String text;
    }

    @Name("test.References")
    @Category("Test")
    static final class References extends Event {
        Class<?> classValue;
        Thread threadValue;
    }

    /** Its field names collide in SQL, with the common columns and with each other. */
    @Name("test.Names")
    @StackTrace(false)
    static final class Names extends Event {
        long ts = 1;
        long dur = 2;
        int value = 3;
        int Value = 4;
        String select = "keyword";
    }

    @Name("test.Case")
    @StackTrace(false)
    static final class MixedCase extends Event {
        String spelling = "mixed";
    }

    @Name("test.CASE")
    @StackTrace(false)
    static final class UpperCase extends Event {
        String spelling = "upper";
    }

    private TypesFixture() {}

    public static void main(String[] arguments) throws Exception {
        Recording recording = new Recording();
        recording.start();
        emitIntegers();
        emitReals();
        emitTimes();
        emitUnits();
        emitTexts();
        emitReferences();
        List.of(new Names(), new MixedCase(), new UpperCase()).forEach(Event::commit);
        Recordings.save(recording, arguments[0]);
    }

    private static void emitIntegers() {
        for (long value : new long[] {0, 1, -1, '"', 0x6f22, 0xd800, (1L << 53) + 1}) {
            integers((byte) value, (short) value, (int) value, value);
        }
        integers(Byte.MIN_VALUE, Short.MIN_VALUE, Integer.MIN_VALUE, Long.MIN_VALUE);
        integers(Byte.MAX_VALUE, Short.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE);
    }

    private static void integers(byte byteValue, short shortValue, int intValue, long longValue) {
        Integers event = new Integers();
        event.booleanValue = longValue % 2 != 0;
        event.byteValue = event.unsignedByte = byteValue;
        event.charValue = (char) shortValue;
        event.shortValue = event.unsignedShort = shortValue;
        event.intValue = event.unsignedInt = intValue;
        event.longValue = event.unsignedLong = longValue;
        event.commit();
    }

    /** Java switches to exponents at 10^7 and below 10^-3. */
    private static void emitReals() {
        double[] values = {0.0, -0.0, 0.1, -1.5, 1.0 / 3, 100, 9_999_999, 1e7, 1e-3, 9.9e-4, 2e23,
                Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
        for (double value : values) {
            reals((float) value, value);
        }
        reals(Float.MIN_VALUE, Double.MIN_VALUE);
        reals(Float.MIN_NORMAL, Double.MIN_NORMAL);
        reals(Float.MAX_VALUE, Double.MAX_VALUE);
    }

    private static void reals(float floatValue, double doubleValue) {
        Reals event = new Reals();
        event.floatValue = floatValue;
        event.doubleValue = doubleValue;
        event.commit();
    }

    private static void emitTimes() {
        for (long value : EXTREMES) {
            times(value, value);
        }
        times(-1500, 1_700_000_000_123L);
        times(60_000, 1_700_000_040_000L);
        times(90_061_001, 1_700_000_001_000L);
    }

    private static void times(long span, long stamp) {
        Times event = new Times();
        event.spanTicks = event.spanNanos = event.spanMicros = span;
        event.spanMillis = event.spanSeconds = span;
        event.spanIntMillis = (int) span;
        event.stampTicks = event.stampMillis = stamp;
        event.commit();
    }

    private static void emitUnits() {
        for (long value : EXTREMES) {
            units(value, value);
        }
        units(1536, 0.125);
        units(3L << 30, Double.NaN);
    }

    private static void units(long amount, double share) {
        Units event = new Units();
        event.bytes = event.bits = event.byteRate = event.hertz = amount;
        event.address = event.unsignedAddress = amount;
        event.bitRate = (double) amount;
        event.floatShare = (float) share;
        event.doubleShare = share;
        event.flag = amount > 0;
        event.commit();
    }

    private static void emitTexts() {
        text("null", null);
        text("empty", "");
        text("plain", "hello");
        text("latin", "caf\u00e9");
        text("cyrillic", "\u043c\u0438\u0440");
        text("wide", WIDE);
        text("combining", "e\u0301");
        text("emoji", EMOJI);
        text("lone high", "a\ud83db");
        text("lone low", "a\ude00b");
        text("nul", "a\0b");
        text("controls", "one\ntwo\r\t\b\f\177");
        text("escape", ESCAPE + "[31mred" + ESCAPE + "]0;title\007");
        text("c1 escape", "\u009b31mred");
        text("punctuation", "\"a\",'b'\\c/d");
        text("formula", "=1+1");
        text("long", "0123456789".repeat(500));
        for (int repeat = 0; repeat < 3; repeat++) {
            text("pooled", POOLED);
            text("pooled wide", POOLED + WIDE + EMOJI);
        }
    }

    private static void text(String kind, String text) {
        Text event = new Text();
        event.kind = kind;
        event.text = text;
        event.commit();
    }

    private static void emitReferences() throws InterruptedException {
        references(null, null);
        references(String.class, Thread.currentThread());
        references(int[].class, Thread.currentThread());
        references(String[][].class, Thread.currentThread());
        emitFrom(Thread.ofPlatform().name(ESCAPE + "[31m" + WIDE + "-worker"));
        emitFrom(Thread.ofPlatform().name("emoji-" + EMOJI + "-nul-\0-end"));
        emitFrom(Thread.ofVirtual().name("virtual-named"));
        emitFrom(Thread.ofVirtual());
        emitFrom(Thread.ofVirtual());
    }

    private static void emitFrom(Thread.Builder builder) throws InterruptedException {
        builder.start(() -> references(TypesFixture.class, Thread.currentThread())).join();
    }

    private static void references(Class<?> classValue, Thread threadValue) {
        References event = new References();
        event.begin();
        event.classValue = classValue;
        event.threadValue = threadValue;
        event.commit();
    }
}
