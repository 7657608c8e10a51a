#include "index/model/meanings.h"

#include <glib.h>
#include <string.h>

static const struct meaning meanings[] = {
    {"jdk.ExecutionSample", STATE_RUNNING, .state_field = "state", .is_sample = true},
    {"jdk.CPUTimeSample", STATE_RUNNING, .is_sample = true},
    {"jdk.ObjectAllocationSample", .state = STATE_RUNNING},
    {"jdk.ObjectAllocationInNewTLAB", .state = STATE_RUNNING},
    {"jdk.ObjectAllocationOutsideTLAB", .state = STATE_RUNNING},
    {"jdk.Compilation", STATE_RUNNING, .role = ROLE_COMPILATION,
     .role_fields = {[ROLE_FIELD_METHOD] = {"method"},
                     [ROLE_FIELD_LEVEL] = {"compileLevel"},
                     [ROLE_FIELD_SUCCEEDED] = {"succeded", "succeeded"}}},
    {"aos.Compilation", STATE_RUNNING, .role = ROLE_COMPILATION,
     .role_fields = {[ROLE_FIELD_METHOD] = {"method"},
                     [ROLE_FIELD_LEVEL] = {"level"},
                     [ROLE_FIELD_QUEUE_WAIT] = {"queueWait"},
                     [ROLE_FIELD_SUCCEEDED] = {"succeeded"}}},
    {"aos.Hotness", .state = STATE_RUNNING},
    {"aos.CallEdge", STATE_EVENT, .role = ROLE_CALL_EDGE,
     .role_fields = {[ROLE_FIELD_METHOD] = {"caller"},
                     [ROLE_FIELD_BCI] = {"bci"},
                     [ROLE_FIELD_CALLEE] = {"callee"},
                     [ROLE_FIELD_WEIGHT] = {"weight"},
                     [ROLE_FIELD_SOURCE] = {"source"}}},
    {"jdk.GCPhaseParallel", .state = STATE_RUNNING},
    {"jdk.GCPhaseConcurrent", .state = STATE_RUNNING},
    {"profiler.WallClockSample", STATE_RUNNING, .state_field = "state", .is_sample = true},
    {"profiler.WallClockSleeping", .state = STATE_WAITING},
    {"datadog.ExecutionSample", STATE_RUNNING, .is_sample = true},
    {"datadog.MethodSample", STATE_RUNNING, .state_field = "state", .is_sample = true},
    {"jdk.NativeMethodSample", .state = STATE_NATIVE},
    {"jdk.ThreadPark", .state = STATE_WAITING},
    {"jdk.ThreadSleep", .state = STATE_WAITING},
    {"jdk.JavaMonitorWait", .state = STATE_WAITING},
    {"jdk.SocketRead", .state = STATE_IO},
    {"jdk.SocketWrite", .state = STATE_IO},
    {"jdk.FileRead", .state = STATE_IO},
    {"jdk.FileWrite", .state = STATE_IO},
    {"jdk.FileForce", .state = STATE_IO},
    {"jdk.JavaMonitorEnter", .state = STATE_BLOCKED},
    {"jdk.ZAllocationStall", .state = STATE_BLOCKED},
    {"profiler.NativeLock", .state = STATE_BLOCKED},
    {"jdk.GCPhasePause", STATE_RUNNING, .is_pause = true, .pause_part = PART_GC_PHASE},
    {"jdk.SafepointBegin", STATE_EVENT, .is_pause = true, .pause_part = PART_BEGIN},
    {"jdk.ExecuteVMOperation", STATE_RUNNING, .is_pause = true, .pause_field = "safepoint",
     .pause_part = PART_OPERATION},
    {"jdk.SafepointStateSynchronization", STATE_EVENT, .pause_part = PART_SYNCHRONIZATION},
    {"jdk.SafepointWaitBlocked", STATE_EVENT, .pause_part = PART_BLOCKING},
    {"jdk.SafepointCleanup", STATE_EVENT, .pause_part = PART_CLEANUP},
    {"jdk.SafepointEnd", STATE_EVENT, .pause_part = PART_END},
    {"jdk.GarbageCollection", STATE_EVENT, .pause_part = PART_COLLECTION},
    {"hotspot.Safepoint", STATE_EVENT, .is_pause = true, .pause_part = PART_SAFEPOINT},
    {"hotspot.GCPause", STATE_EVENT, .is_pause = true, .pause_part = PART_GC_PAUSE},
    {"hotspot.UnfinishedSafepoint", STATE_EVENT, .pause_part = PART_UNFINISHED},
    {"hotspot.SafepointSummary", STATE_EVENT, .pause_part = PART_SUMMARY},
    {"hotspot.UnreadableLine", STATE_EVENT, .pause_part = PART_UNREADABLE},
    {"hotspot.SafepointTimeout", .state = STATE_RUNNING},
    {"gctrace.BootObject", STATE_EVENT, .role = ROLE_BOOT_OBJECT},
    {"gctrace.Allocation", STATE_EVENT, .role = ROLE_ALLOCATION},
    {"gctrace.Store", STATE_EVENT, .role = ROLE_STORE},
    {"gctrace.Death", STATE_EVENT, .role = ROLE_DEATH},
    {"tuningfork.GCPause", STATE_EVENT, .is_pause = true, .pause_part = PART_GC_PAUSE},
    {INTERVAL_PREFIX "GC", STATE_BLOCKED, .is_interval = true},
    {INTERVAL_PREFIX, STATE_RUNNING, .is_prefix = true, .is_interval = true},
    {"Bookmark: ", STATE_EVENT, .is_prefix = true, .is_mark = true},
    {"Point: ", STATE_EVENT, .is_prefix = true, .counter = COUNTER_SERIES},
    {"Heapsize", STATE_EVENT, .counter = COUNTER_HEAP_LIMIT, .counter_fields = {"Heapsize"}},
    {"jdk.CPULoad", STATE_EVENT, .counter = COUNTER_CPU,
     .counter_fields = {"jvmUser", "jvmSystem"}},
    {"jdk.GCHeapSummary", STATE_EVENT, .counter = COUNTER_HEAP, .counter_fields = {"heapUsed"},
     .pause_part = PART_HEAP},
    {"hotspot.HeapUsage", STATE_EVENT, .counter = COUNTER_HEAP, .counter_fields = {"heapUsed"}},
};

const struct topic topics[] = {
    {"CPU samples", {"jdk.ExecutionSample", "jdk.CPUTimeSample", "datadog.ExecutionSample"}},
    {"CPU load", {"jdk.CPULoad"}},
    {"Allocation",
     {"jdk.ObjectAllocationSample", "jdk.ObjectAllocationInNewTLAB",
      "jdk.ObjectAllocationOutsideTLAB", "datadog.ObjectSample"}},
    {"Leak candidates", {"jdk.OldObjectSample"}},
    {"GC pauses", {"jdk.GCPhasePause"}},
    {"Heap use", {"jdk.GCHeapSummary"}},
    {"Time to safepoint", {"jdk.SafepointBegin"}},
    {"End of safepoints", {"jdk.SafepointEnd"}},
    {"VM operations", {"jdk.ExecuteVMOperation"}},
    {"Lock contention", {"jdk.JavaMonitorEnter"}},
    {"Parked threads", {"jdk.ThreadPark"}},
    {"Pinned threads", {"jdk.VirtualThreadPinned"}},
    {"Socket I/O", {"jdk.SocketRead", "jdk.SocketWrite"}},
    {"File I/O", {"jdk.FileRead", "jdk.FileWrite"}},
    {"Exceptions", {"jdk.JavaExceptionThrow"}},
    {0},
};

const struct meaning *meaning_of(const char *type_name)
{
    static const struct meaning plain = {.name = "", .state = STATE_EVENT};
    type_name = current_type_name(type_name);
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (meanings[i].is_prefix ? g_str_has_prefix(type_name, meanings[i].name)
                                  : strcmp(meanings[i].name, type_name) == 0)
            return &meanings[i];
    return &plain;
}

void meanings_add_pause_types(struct type_mask *mask)
{
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (meanings[i].pause_part != PART_NONE)
            type_mask_add(mask, meanings[i].name);
}

void meanings_add_role_types(enum event_role role, struct type_mask *mask)
{
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (meanings[i].role == role)
            type_mask_add(mask, meanings[i].name);
}

bool meaning_tells_state(const struct meaning *meaning)
{
    return meaning->state > STATE_EVENT;
}

void meanings_add_state_types(struct type_mask *mask)
{
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (meaning_tells_state(&meanings[i]))
            type_mask_add(mask, meanings[i].name);
}

enum state meaning_state_named(const struct meaning *meaning, const char *value)
{
    if (strstr(value, "BLOCKED"))
        return STATE_BLOCKED;
    if (strstr(value, "SLEEPING") || strstr(value, "WAIT") || strstr(value, "PARKED"))
        return STATE_WAITING;
    return meaning->state;
}

const char *state_name(enum state state)
{
    static const char *const names[STATE_COUNT] = {
        [STATE_NONE] = "no data",    [STATE_EVENT] = "event",    [STATE_NATIVE] = "native",
        [STATE_RUNNING] = "running", [STATE_WAITING] = "parked", [STATE_IO] = "I/O",
        [STATE_BLOCKED] = "blocked",
    };
    return names[state];
}
