#include "parser/aos/record.h"

#define METHOD_TYPE "aos.Method"
#define METHOD .type_name = METHOD_TYPE, .kind = FIELD_STRUCT
#define INTEGER(its_unit) .unit = (its_unit), .has_none = true, .none = NO_FIGURE

#define CONTROLLER "Controller"
#define COMPILER "Optimizing compiler"

const struct field slot_fields[SLOTS] = {
    [SLOT_METHOD] = {"method", "Method", METHOD},
    [SLOT_CALLER] = {"caller", "Caller", METHOD},
    [SLOT_CALLEE] = {"callee", "Callee", METHOD},
    [SLOT_CLOCK] = {"clock", "Controller Clock", INTEGER(UNIT_NONE)},
    [SLOT_LOGGED] = {"logged", "Logged At", INTEGER(UNIT_EPOCH_NANOSECONDS)},
    [SLOT_DURATION] = {"duration", "Duration", INTEGER(UNIT_NANOSECONDS)},
    [SLOT_VERSION] = {"version", "Compiled Version", INTEGER(UNIT_NONE)},
    [SLOT_TOTAL] = {"total", "Total Samples", .kind = FIELD_DOUBLE},
    [SLOT_SAMPLES] = {"samples", "New Samples", INTEGER(UNIT_NONE)},
    [SLOT_LEVEL] = {"level", "Optimisation Level", INTEGER(UNIT_NONE)},
    [SLOT_PRIORITY] = {"priority", "Expected Saving", INTEGER(UNIT_NANOSECONDS)},
    [SLOT_COMPILE_TIME] = {"compileTime", "Expected Compile Time", INTEGER(UNIT_NANOSECONDS)},
    [SLOT_FUTURE_TIME] = {"futureTime", "Expected Future Time", INTEGER(UNIT_NANOSECONDS)},
    [SLOT_QUEUE_WAIT] = {"queueWait", "Time in the Queue", INTEGER(UNIT_NANOSECONDS)},
    [SLOT_COMPILER] = {"compiler", "Compiler", .kind = FIELD_TEXT},
    [SLOT_SUCCEEDED] = {"succeeded", "Succeeded", .kind = FIELD_BOOLEAN},
    [SLOT_RATE] = {"rate", "Bytecode Bytes per Millisecond", .kind = FIELD_DOUBLE},
    [SLOT_NEW_RATE] = {"newRate", "New Average Rate", .kind = FIELD_DOUBLE},
    [SLOT_SPEEDUP] = {"speedup", "Speed Against Baseline Code", .kind = FIELD_DOUBLE},
    [SLOT_BYTECODE_SIZE] = {"bytecodeSize", "Bytecode Size", INTEGER(UNIT_BYTES)},
    [SLOT_CODE_SIZE] = {"codeSize", "Machine Code Length", INTEGER(UNIT_NONE)},
    [SLOT_CALLEE_CODE_SIZE] = {"calleeCodeSize", "Callee's Machine Code Length",
                               INTEGER(UNIT_NONE)},
    [SLOT_HAS_LOOP] = {"hasLoop", "Has a Backward Branch", .kind = FIELD_BOOLEAN},
    [SLOT_LEVEL_BITS] = {"levelBits", "Finished Levels as Bits", INTEGER(UNIT_NONE)},
    [SLOT_COUNT] = {"count", "Count", INTEGER(UNIT_NONE)},
    [SLOT_NAME] = {"name", "Name", .kind = FIELD_TEXT},
    [SLOT_VALUE] = {"value", "Value", INTEGER(UNIT_NONE)},
    [SLOT_TEXT] = {"text", "Text", .kind = FIELD_TEXT},
    [SLOT_PERCENT] = {"percent", "Percent", .kind = FIELD_DOUBLE},
    [SLOT_BOOT] = {"boot", "In the Boot Image", .kind = FIELD_BOOLEAN},
    [SLOT_BCI] = {"bci", "Bytecode Index", INTEGER(UNIT_NONE)},
    [SLOT_WEIGHT] = {"weight", "Weight", .kind = FIELD_DOUBLE},
    [SLOT_SOURCE] = {"source", "Source", .kind = FIELD_TEXT},
    [SLOT_DIRECTION] = {"direction", "Direction", .kind = FIELD_TEXT},
    [SLOT_TAKEN] = {"taken", "Times Taken", INTEGER(UNIT_NONE)},
    [SLOT_NOT_TAKEN] = {"notTaken", "Times Not Taken", INTEGER(UNIT_NONE)},
    [SLOT_COUNTS] = {"counts", "Counts by Case", .kind = FIELD_TEXT},
    [SLOT_FILE] = {"file", "File", .kind = FIELD_TEXT},
    [SLOT_LINE] = {"line", "Line", INTEGER(UNIT_NONE)},
};

const struct record_description record_descriptions[RECORD_TYPES] = {
    [RECORD_HOTNESS] = {"aos.Hotness",
                        "Hotness",
                        "The controller was told a method's running total of samples",
                        {SLOT_METHOD, SLOT_SAMPLES, SLOT_TOTAL, SLOT_VERSION, SLOT_CLOCK},
                        "Method sampler"},
    [RECORD_SAMPLE_BATCH] = {"aos.SampleBatch",
                             "Sample Batch",
                             "A batch of method samples was processed",
                             {SLOT_CLOCK},
                             CONTROLLER},
    [RECORD_STILL_HOT] = {"aos.StillHot",
                          "Still Hot",
                          "A method is still hot in code that has been or will be replaced",
                          {SLOT_METHOD, SLOT_TOTAL, SLOT_CLOCK},
                          CONTROLLER},
    [RECORD_CURRENT_COST] = {"aos.CurrentCost",
                             "Current Cost",
                             "What leaving a method at its level is expected to cost",
                             {SLOT_METHOD, SLOT_LEVEL, SLOT_FUTURE_TIME, SLOT_CLOCK},
                             CONTROLLER},
    [RECORD_COMPILE_COST] = {"aos.CompileCost",
                             "Compile Cost",
                             "What compiling a method and then running it is expected to cost",
                             {SLOT_METHOD, SLOT_LEVEL, SLOT_COMPILE_TIME, SLOT_FUTURE_TIME,
                              SLOT_CLOCK},
                             CONTROLLER},
    [RECORD_SCHEDULED] = {"aos.RecompilationScheduled",
                          "Recompilation Scheduled",
                          "A plan joined the compiler's queue",
                          {SLOT_METHOD, SLOT_LEVEL, SLOT_PRIORITY, SLOT_CLOCK},
                          CONTROLLER},
    [RECORD_STARTED] = {"aos.RecompilationStarted",
                        "Recompilation Started",
                        "A plan left the queue",
                        {SLOT_METHOD, SLOT_LEVEL, SLOT_CLOCK},
                        COMPILER},
    [RECORD_FINISHED] = {"aos.RecompilationFinished",
                         "Recompilation Finished",
                         "A plan was carried out",
                         {SLOT_METHOD, SLOT_LEVEL, SLOT_CLOCK},
                         COMPILER},
    [RECORD_COMPILATION] = {"aos.Compilation",
                            "Compilation",
                            "A method was compiled, or that failed",
                            {SLOT_DURATION, SLOT_METHOD, SLOT_LEVEL, SLOT_COMPILER, SLOT_QUEUE_WAIT,
                             SLOT_COMPILE_TIME, SLOT_RATE, SLOT_SUCCEEDED, SLOT_LOGGED, SLOT_CLOCK},
                            COMPILER},
    [RECORD_REPLACEMENT] = {"aos.OnStackReplacement",
                            "On Stack Replacement",
                            "A method is recompiled while it runs",
                            {SLOT_METHOD, SLOT_LEVEL, SLOT_CLOCK},
                            CONTROLLER},
    [RECORD_COMPILER_RATE] = {"aos.CompilerRate",
                              "Compiler Rate",
                              "How fast the controller expects a compiler to be",
                              {SLOT_LEVEL, SLOT_RATE, SLOT_CLOCK}},
    [RECORD_SPEEDUP] = {"aos.CompilerSpeedup",
                        "Compiler Speedup",
                        "How fast the controller expects a compiler's code to be",
                        {SLOT_LEVEL, SLOT_SPEEDUP, SLOT_CLOCK}},
    [RECORD_RATE_UPDATE] = {"aos.RateUpdate",
                            "Rate Update",
                            "A compilation changed the measured rate of its compiler",
                            {SLOT_COMPILER, SLOT_METHOD, SLOT_BYTECODE_SIZE, SLOT_CODE_SIZE,
                             SLOT_HAS_LOOP, SLOT_RATE, SLOT_NEW_RATE, SLOT_COUNT, SLOT_CLOCK}},
    [RECORD_DECAY] = {"aos.Decay",
                      "Decay",
                      "The weights of call edges were due to decay",
                      {SLOT_CLOCK},
                      CONTROLLER},
    [RECORD_MESSAGE] = {"aos.Message",
                        "Message",
                        "Any other message of the log",
                        {SLOT_TEXT, SLOT_CLOCK}},
    [RECORD_METHOD_HISTORY] =
        {"aos.MethodHistory",
         "Method History",
         "The levels that a method went through, and its recompilations at level 2",
         {SLOT_METHOD, SLOT_LEVEL_BITS, SLOT_COUNT}},
    [RECORD_STATISTIC] = {"aos.Statistic",
                          "Statistic",
                          "A total that the VM states at exit",
                          {SLOT_NAME, SLOT_VALUE, SLOT_TEXT}},
    [RECORD_SAMPLE_TABLE] = {"aos.SampleTable",
                             "Sample Table",
                             "The heading of the last table of method samples",
                             {SLOT_TOTAL}},
    [RECORD_METHOD_SAMPLES] = {"aos.MethodSamples",
                               "Method Samples",
                               "The samples of one compiled version over the whole run",
                               {SLOT_METHOD, SLOT_TOTAL, SLOT_PERCENT, SLOT_BOOT}},
    [RECORD_CALL_GRAPH] = {"aos.CallGraph",
                           "Call Graph",
                           "The stated call sites and weight of a printed call graph",
                           {SLOT_COUNT, SLOT_WEIGHT}},
    [RECORD_CALL_EDGE] = {"aos.CallEdge",
                          "Call Edge",
                          "Sampled calls from one site to one method",
                          {SLOT_CALLER, SLOT_BCI, SLOT_CALLEE, SLOT_WEIGHT, SLOT_CODE_SIZE,
                           SLOT_CALLEE_CODE_SIZE, SLOT_SOURCE}},
    [RECORD_ADVICE] = {"aos.Advice",
                       "Advice",
                       "A compiler handled a method; the last word on it is its final state",
                       {SLOT_METHOD, SLOT_COMPILER, SLOT_LEVEL}},
    [RECORD_BRANCH_METHOD] = {"aos.BranchMethod",
                              "Branch Method",
                              "A method with branch counters, and how many it has",
                              {SLOT_METHOD, SLOT_COUNT}},
    [RECORD_BRANCH] = {"aos.Branch",
                       "Branch",
                       "How a branch went while its method ran as baseline code",
                       {SLOT_METHOD, SLOT_BCI, SLOT_DIRECTION, SLOT_TAKEN, SLOT_NOT_TAKEN}},
    [RECORD_SWITCH] = {"aos.Switch",
                       "Switch",
                       "How a switch went; the default case is last",
                       {SLOT_METHOD, SLOT_BCI, SLOT_COUNTS, SLOT_COUNT}},
    [RECORD_PROGRAM_TEXT] = {"aos.ProgramText",
                             "Program Text",
                             "A line that is not the adaptive system's",
                             {SLOT_FILE, SLOT_LINE, SLOT_TEXT}},
    [RECORD_UNREADABLE] = {"aos.UnreadableLine",
                           "Unreadable Line",
                           "It looks like a record but gives no sound figures",
                           {SLOT_FILE, SLOT_LINE, SLOT_TEXT}},
};

enum {
    MOST_MEMBERS = 3
};

/* In the order of the LAYOUT_ constants. emitter.c fills in the members in this order. */
static const struct structure {
    const char *name;
    enum shape shape;
    struct field members[MOST_MEMBERS + 1];
} structures[LAYOUT_COUNT - RECORD_TYPES] = {
    {"aos.Feedlet", SHAPE_THREAD, {{"javaName", "Name", .kind = FIELD_TEXT}}},
    {"aos.Stack",
     SHAPE_STACK,
     {{"frames", "Frames", .type_name = "aos.Frame[]", .kind = FIELD_ARRAY}}},
    {"aos.Frame[]", SHAPE_ARRAY, {{"item", .type_name = "aos.Frame", .kind = FIELD_STRUCT}}},
    {"aos.Frame", SHAPE_FRAME, {{"method", "Method", METHOD}}},
    {METHOD_TYPE,
     SHAPE_METHOD,
     {{"type", "Class", .type_name = "aos.Class", .kind = FIELD_STRUCT},
      {"name", "Name", .kind = FIELD_TEXT},
      {"descriptor", "Descriptor", .kind = FIELD_TEXT}}},
    {"aos.Class",
     SHAPE_CLASS,
     {{"name", "Name", .kind = FIELD_TEXT}, {"loader", "Class Loader", .kind = FIELD_TEXT}}},
};

static void add_leading_fields(struct layout *layout, enum record_type type)
{
    static const struct field start = {"startTime", "Start Time", .unit = UNIT_EPOCH_NANOSECONDS};
    static const struct field thread = {"eventThread", "Feedlet", .type_name = "aos.Feedlet",
                                        .kind = FIELD_STRUCT};
    static const struct field stack = {"stackTrace", "Stack Trace", .type_name = "aos.Stack",
                                       .kind = FIELD_STRUCT};
    layout_add_field_at(layout, &start, COLUMN_TS);
    if (record_descriptions[type].feedlet)
        layout_add_field_at(layout, &thread, COLUMN_THREAD);
    if (record_is_sample(type))
        layout_add_field_at(layout, &stack, COLUMN_STACK);
}

static struct layout *describe_event(enum record_type type)
{
    static const struct field duration = {"duration", "Duration", .unit = UNIT_NANOSECONDS};
    const struct record_description *description = &record_descriptions[type];
    struct layout *layout = layout_new(description->name, SHAPE_EVENT);
    layout->label = description->label;
    layout->description = description->description;
    layout->category = "Adaptive System";
    add_leading_fields(layout, type);
    for (const enum slot *slot = description->slots; *slot; slot++) {
        if (*slot == SLOT_DURATION)
            layout_add_field_at(layout, &duration, COLUMN_DUR);
        else
            layout_add_field(layout, &slot_fields[*slot]);
    }
    return layout;
}

static struct layout *describe_structure(const struct structure *structure)
{
    struct layout *layout = layout_new(structure->name, structure->shape);
    for (const struct field *member = structure->members; member->name; member++)
        layout_add_field(layout, member);
    return layout;
}

GPtrArray *record_layouts(void)
{
    GPtrArray *layouts = g_ptr_array_new_with_free_func((GDestroyNotify)layout_unref);
    for (unsigned i = 0; i < LAYOUT_COUNT; i++) {
        struct layout *layout = i < RECORD_TYPES
                                    ? describe_event(i)
                                    : describe_structure(&structures[i - RECORD_TYPES]);
        layout_finish(layout);
        g_ptr_array_add(layouts, layout);
    }
    return layouts;
}
