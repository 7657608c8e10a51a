/* Options that are slow or unsafe in production. They may be meant, so each is only a note. */
#include "index/findings/system/rules.h"

#include <fnmatch.h>

#define GIBIBYTE (INT64_C(1) << 30)

static const struct risk {
    const char *option; /* a glob of one word of the command line */
    const char *along;  /* text that the command line must have too; may be NULL */
    const char *summary, *next;
} risks[] = {
    {"-Xint", NULL, "The compilers are off, so all code is interpreted",
     "Remove it: code runs tens of times slower."},
    {"-Xcomp", NULL, "Every method is compiled before it first runs",
     "Remove it: start-up is slow, and the code is worse for want of a profile."},
    {"-XX:TieredStopAtLevel=[0-3]", NULL, "The optimising compiler is off",
     "That suits short runs. Remove it for a service."},
    {"-XX:-Inline", NULL, "The compilers may not inline", "Remove it."},
    {"-XX:-UseTLAB", NULL, "All threads allocate from one shared buffer", "Remove it."},
    {"-Xcheck:jni", NULL, "Every JNI call is checked", "Remove it outside testing."},
    {"-Xnoclassgc", NULL, "Classes are never unloaded",
     "Remove it if classes are made at run time, or metaspace will fill up."},
    {"-XX:+CMSIncrementalMode", NULL, "CMS runs in a mode meant for one or two processors",
     "Remove it, or move to G1."},
    {"-XX:+UseEpsilonGC", NULL, "Nothing is ever collected",
     "Use a real collector unless the run is short."},
    {"-Xverify:none", NULL, "Bytecode is not verified",
     "Remove it: a faulty class can then crash the JVM."},
    {"-noverify", NULL, "Bytecode is not verified",
     "Remove it: a faulty class can then crash the JVM."},
    {"-XX:-BytecodeVerificationRemote", NULL, "Bytecode is not verified",
     "Remove it: a faulty class can then crash the JVM."},
    {"-agentlib:jdwp*", NULL, "A debugger may attach",
     "Remove it in production: whoever reaches the port can run code, and some optimisations are "
     "off."},
    {"-Xrunjdwp*", NULL, "A debugger may attach",
     "Remove it in production: whoever reaches the port can run code, and some optimisations are "
     "off."},
    {"-Dcom.sun.management.jmxremote.authenticate=false",
     "jmxremote.port=", "Remote JMX is open without a login",
     "Whoever reaches the port can run code. Turn authentication on, or bind it to localhost."},
};

static struct finding *report(struct context *context, const char *option)
{
    struct finding *finding = context_report(context, SEVERITY_NOTE);
    const struct event_type *type = context_type(context, "jdk.JVMInformation");
    finding_blame(finding, STRENGTH_CERTAIN, NULL, (struct location){0}, option);
    if (type)
        finding_jump_to_events(finding, type->name);
    return finding;
}

static void examine_word(struct context *context, const char *word, const char *line)
{
    for (const struct risk *risk = risks; risk < risks + G_N_ELEMENTS(risks); risk++) {
        if (fnmatch(risk->option, word, 0) != 0 || (risk->along && !strstr(line, risk->along)))
            continue;
        struct finding *finding = report(context, word);
        finding_summary(finding, "%s", risk->summary);
        finding_evidence(finding, "The option is on the JVM's command line.");
        finding_next(finding, "%s", risk->next);
    }
}

/* What a word sets, such as "Xmx" or "UseG1GC"; NULL for one that may well be repeated. */
static char *setting_of(const char *word)
{
    if (g_regex_match_simple("^-X(m[sxn]|ss)\\d", word, 0, 0))
        return g_strndup(word + 1, strlen("Xmx"));
    if (!g_str_has_prefix(word, "-XX:") ||
        g_regex_match_simple("Flight|CompileCommand|On\\w*Error|Flags", word, 0, 0))
        return NULL;
    word += strlen("-XX:");
    word += *word == '+' || *word == '-';
    char *name = g_strndup(word, strcspn(word, "="));
    if (strcmp(name, "MaxHeapSize") == 0)
        g_strlcpy(name, "Xmx", sizeof "Xmx");
    return name;
}

static void examine_command_line(struct context *context, const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct finding *overridden = NULL;
    for (char **word = words; *word; word++) {
        if (g_hash_table_add(seen, *word))
            examine_word(context, *word, line);
        char *setting = setting_of(*word);
        const char *earlier = setting ? g_hash_table_lookup(settings, setting) : NULL;
        if (setting)
            g_hash_table_insert(settings, setting, *word);
        if (!earlier || strcmp(earlier, *word) == 0)
            continue;
        overridden = overridden ? overridden : report(context, *word);
        finding_summary(overridden, "Options contradict each other, and only the last counts");
        finding_evidence(overridden, "%s overrides %s.", *word, earlier);
        finding_next(
            overridden,
            "Keep the one that is meant. JAVA_TOOL_OPTIONS and start scripts both add options.");
    }
}

static void examine_heap(struct context *context)
{
    int64_t heap = context_heap_limit(context);
    int64_t limit = context_last_integer(context, "jdk.ContainerConfiguration", "memoryLimit");
    int64_t memory =
        limit > 0 ? limit : context_last_integer(context, "jdk.PhysicalMemory", "totalSize");
    if (memory > 0 && heap > memory - memory / 10) {
        struct finding *finding = report(context, "-Xmx");
        finding_summary(finding, "The heap may outgrow the %s's memory",
                        limit > 0 ? "container" : "machine");
        finding_evidence(finding, "It may grow to %s of %s, and the JVM needs more beside it.",
                         spell_bytes((double)heap).text, spell_bytes((double)memory).text);
        finding_next(finding, "Keep the heap to about three quarters: -XX:MaxRAMPercentage=75.");
    }
    if (heap >= 32 * GIBIBYTE && heap < 44 * GIBIBYTE &&
        context_flag_is(context, "UseCompressedOops", "false") &&
        !context_flag_is(context, "UseZGC", "true")) {
        struct finding *finding = report(context, "-Xmx");
        finding_summary(finding, "A heap of %s may hold less than one of 31 GiB",
                        spell_bytes((double)heap).text);
        finding_evidence(finding, "From 32 GiB on, references take 8 bytes instead of 4.");
        finding_next(finding, "Use -Xmx31g, or -XX:ObjectAlignmentInBytes=16.");
    }
}

static void examine_collector(struct context *context, const char *line)
{
    int64_t processors = context_processors(context);
    int64_t threads = context_last_integer(context, "jdk.GCConfiguration", "parallelGCThreads");
    if (processors > 0 && threads / 2 > processors) {
        struct finding *finding = report(context, "-XX:ParallelGCThreads");
        finding_summary(finding, "The collector has more threads than there are processors");
        finding_evidence(finding, "It has %s for %s.", spell_amount(threads, "thread").text,
                         spell_amount(processors, "processor").text);
        finding_next(finding, "Lower the number, or leave it to the JVM.");
    }
    if (line && !strstr(line, "UseSerialGC") && processors > 1 &&
        context_heap_limit(context) >= GIBIBYTE &&
        context_flag_is(context, "UseSerialGC", "true")) {
        struct finding *finding = report(context, "UseSerialGC");
        finding_summary(finding, "The JVM chose the serial collector by itself");
        finding_evidence(finding,
                         "It does so with under 2 GiB of memory, and then collects on one of %s.",
                         spell_amount(processors, "processor").text);
        finding_next(finding, "Name a collector: -XX:+UseG1GC or -XX:+UseParallelGC.");
    }
}

static void examine(struct context *context)
{
    const char *line = g_array_index(context_recording(context)->command_lines, struct command_line,
                                     context->jvm_id - 1)
                           .jvm_arguments;
    if (line)
        examine_command_line(context, line);
    examine_heap(context);
    examine_collector(context, line);
    if (context->jvm->version && strstr(context->jvm->version, "debug")) {
        struct finding *finding = report(context, context->jvm->version);
        finding_summary(finding, "This is a debug build of the JVM");
        finding_evidence(finding, "Its own checks make it several times slower.");
        finding_next(finding, "Measure on a release build.");
    }
}

const struct rule flags_rule = {.kind = "flags",
                                .types = RULE_TYPES("jdk.PhysicalMemory", "jdk.GCConfiguration"),
                                .examine = examine};
