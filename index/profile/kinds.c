#include "index/profile/kinds.h"

#include <math.h>

#define WITH_PROFILE "Record with -XX:StartFlightRecording=settings=profile"

const struct sample_kind_info sample_kinds[SAMPLE_KIND_COUNT] = {
    [SAMPLE_CPU] = {"cpu", "CPU", UNIT_NONE, "samples", .remedy = WITH_PROFILE "."},
    [SAMPLE_CPU_TIME] = {"cpu-time", "CPU time", UNIT_NANOSECONDS,
                         .remedy = WITH_PROFILE ",jdk.CPUTimeSample#enabled=true (JDK 25, Linux)."},
    [SAMPLE_WALL] = {"wall", "Wall clock", UNIT_NONE, "samples",
                     .remedy = "The JDK has no such sampler; record with asprof -e wall -o jfr."},
    [SAMPLE_NATIVE] = {"native", "Native calls", UNIT_NONE, "samples", .remedy = WITH_PROFILE "."},
    [SAMPLE_ALLOC] = {"alloc", "Allocation", UNIT_BYTES, .remedy = WITH_PROFILE "."},
    [SAMPLE_LOCK] = {"lock", "Lock waits", UNIT_NANOSECONDS,
                     .remedy =
                         WITH_PROFILE ",jdk.JavaMonitorEnter#threshold=1ms to see short waits."},
    [SAMPLE_PARK] = {"park", "Parks", UNIT_NANOSECONDS,
                     .remedy = WITH_PROFILE ",jdk.ThreadPark#threshold=1ms to see short parks."},
    [SAMPLE_WAIT] = {"wait", "Waits and sleeps", UNIT_NANOSECONDS, .remedy = WITH_PROFILE "."},
    [SAMPLE_IO] = {"io", "I/O", UNIT_NANOSECONDS,
                   .remedy = WITH_PROFILE ",jdk.SocketRead#threshold=1ms to see short reads."},
    [SAMPLE_EXCEPTION] = {"exception", "Exceptions", UNIT_NONE, "exceptions",
                          .remedy = WITH_PROFILE ",jdk.JavaExceptionThrow#enabled=true."},
    [SAMPLE_LIVE] = {"live", "Live objects", UNIT_BYTES, .is_census = true,
                     .remedy = WITH_PROFILE " on JDK 21 or later, or with asprof --live."},
    [SAMPLE_OLD_OBJECT] = {"old-object", "Old objects", UNIT_NONE, "objects", .is_census = true,
                           .remedy = WITH_PROFILE ",path-to-gc-roots=true."},
    [SAMPLE_MALLOC] = {"malloc", "Native memory", UNIT_BYTES,
                       .remedy = "Record with asprof --nativemem -o jfr."},
};

const struct sample_source sample_sources[] = {
    {"datadog.ExecutionSample", SAMPLE_CPU, .weight = "weight"},
    {"jdk.ExecutionSample", SAMPLE_CPU, .rank = 1, .clock = SAMPLE_CPU_CLOCK},
    {"aos.Hotness", SAMPLE_CPU, .weight = "samples"},
    {"aos.MethodSamples", SAMPLE_CPU, .weight = "total", .is_total = true},
    {"jdk.CPUTimeSample", SAMPLE_CPU_TIME, .weight = "samplingPeriod"},
    {"jdk.ExecutionSample", SAMPLE_WALL, .clock = SAMPLE_WALL_CLOCK},
    {"profiler.WallClockSample", SAMPLE_WALL, .weight = "samples"},
    {"profiler.WallClockSleeping", SAMPLE_WALL, .weight = "samplesCount"},
    {"datadog.MethodSample", SAMPLE_WALL, .rank = 1, .weight = "weight"},
    {"jdk.NativeMethodSample", .kind = SAMPLE_NATIVE},
    {"jdk.ObjectAllocationSample", SAMPLE_ALLOC, .weight = "weight", .object = "objectClass"},
    {"datadog.ObjectSample", SAMPLE_ALLOC, 1, "size", "weight", .object = "objectClass"},
    {"jdk.ObjectAllocationInNewTLAB", SAMPLE_ALLOC, 2, "tlabSize", .object = "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", SAMPLE_ALLOC, 2, "allocationSize", .object = "objectClass"},
    {"jdk.JavaMonitorEnter", SAMPLE_LOCK, .weight = "duration", .object = "monitorClass"},
    {"profiler.NativeLock", SAMPLE_LOCK, .weight = "duration"},
    {"jdk.ThreadPark", SAMPLE_PARK, .weight = "duration", .object = "parkedClass"},
    {"jdk.JavaMonitorWait", SAMPLE_WAIT, .weight = "duration", .object = "monitorClass"},
    {"jdk.ThreadSleep", SAMPLE_WAIT, .weight = "duration"},
    {"jdk.SocketRead", SAMPLE_IO, .weight = "duration", .object = "address"},
    {"jdk.SocketWrite", SAMPLE_IO, .weight = "duration", .object = "address"},
    {"jdk.FileRead", SAMPLE_IO, .weight = "duration", .object = "path"},
    {"jdk.FileWrite", SAMPLE_IO, .weight = "duration", .object = "path"},
    {"jdk.FileForce", SAMPLE_IO, .weight = "duration", .object = "path"},
    {"jdk.JavaExceptionThrow", SAMPLE_EXCEPTION, .object = "thrownClass"},
    {"datadog.ExceptionSample", SAMPLE_EXCEPTION, .rank = 1, .object = "type"},
    {"jdk.JavaErrorThrow", SAMPLE_EXCEPTION, .rank = 2, .object = "thrownClass"},
    {"profiler.LiveObject", SAMPLE_LIVE, .weight = "allocationSize", .object = "objectClass"},
    {"datadog.HeapLiveObject", SAMPLE_LIVE, 1, "size", "weight", .object = "objectClass"},
    {"jdk.OldObjectSample", SAMPLE_LIVE, 2, "objectSize", .object = "object"},
    {"jdk.OldObjectSample", SAMPLE_OLD_OBJECT, .object = "object"},
    {"profiler.Malloc", SAMPLE_MALLOC, .weight = "size"},
    {0},
};

bool sample_kind_named(const char *name, enum sample_kind *kind)
{
    for (enum sample_kind each = 0; each < SAMPLE_KIND_COUNT; each++) {
        if (strcmp(sample_kinds[each].name, name) == 0) {
            *kind = each;
            return true;
        }
    }
    return false;
}

void sample_kind_add_types(enum sample_kind kind, struct type_mask *mask)
{
    for (const struct sample_source *source = sample_sources; source->type; source++) {
        if (source->kind == kind)
            type_mask_add(mask, source->type);
        if (source->kind == kind && source->clock != SAMPLE_ANY_CLOCK)
            type_mask_add(mask, SETTING_TYPE);
    }
}

const struct sample_source *sample_source_of(const struct event_type *type, enum sample_kind kind)
{
    const char *name = current_type_name(type->name);
    for (const struct sample_source *source = sample_sources; source->type; source++)
        if (source->kind == kind && strcmp(source->type, name) == 0)
            return source;
    return NULL;
}

bool is_lock_class(const char *name)
{
    return name && g_str_has_prefix(name, "java.util.concurrent.locks.") &&
           (strstr(name, "Reentrant") || strstr(name, "StampedLock"));
}

struct spelling spell_weight(enum sample_kind kind, double weight)
{
    int64_t whole = llround(MIN(weight, (double)DUR_GREATEST));
    if (sample_kinds[kind].unit == UNIT_BYTES)
        return spell_bytes(weight);
    return sample_kinds[kind].unit == UNIT_NANOSECONDS ? spell_span(whole) : spell_count(whole);
}

struct spelling spell_weight_in_full(enum sample_kind kind, double weight)
{
    struct spelling spelling = spell_weight(kind, weight);
    if (sample_kinds[kind].unit != UNIT_NONE)
        return spelling;
    bool is_one = strcmp(spelling.text, "1") == 0;
    g_strlcat(spelling.text, " ", sizeof spelling.text);
    g_strlcat(spelling.text, sample_kinds[kind].counted, sizeof spelling.text);
    if (is_one && g_str_has_suffix(spelling.text, "s"))
        spelling.text[strlen(spelling.text) - 1] = '\0';
    return spelling;
}
