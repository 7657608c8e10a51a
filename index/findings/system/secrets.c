/* Credentials that the recording copied from the JVM's surroundings. Values are never quoted. */
#include "index/secrets.h"
#include "index/findings/system/rules.h"

enum {
    MOST_NAMED = 4,
    SHORTEST_SECRET = 6 /* anything shorter is a switch, such as "false" */
};

static const struct source {
    const char *type, *name, *value;
    const char *label; /* for a value without a name */
} sources[] = {
    {"jdk.InitialEnvironmentVariable", "key", "value", NULL},
    {"jdk.InitialSystemProperty", "key", "value", NULL},
    {"jdk.JVMInformation", NULL, "jvmArguments", "the JVM's options"},
    {"jdk.JVMInformation", NULL, "javaArguments", "the program's arguments"},
    {"jdk.SystemProcess", NULL, "commandLine", "other processes' command lines"},
    {"jdk.ProcessStart", NULL, "command", "commands that it ran"},
};

static void search(struct context *context, const struct source *source, GPtrArray *places)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(Reading) reading = reading_open(context, source->type, SCOPE_ALL);
    while (reading_next(reading)) {
        const char *name = source->name ? reading_text(reading, source->name) : source->label;
        const char *value = reading_text(reading, source->value);
        if (!name || !value || strlen(value) < SHORTEST_SECRET ||
            !g_hash_table_add(seen, (gpointer)(source->name ? name : value)))
            continue;
        g_autofree char *masked =
            source->name ? secrets_mask_named(name, value) : secrets_mask(value);
        if (strcmp(masked, value) != 0 && !g_ptr_array_find(places, name, NULL))
            g_ptr_array_add(places, (gpointer)name);
    }
}

static void examine(struct context *context)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        search(context, &sources[i], places);
    if (places->len == 0)
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(places->len, MOST_NAMED); i++)
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", (const char *)places->pdata[i]);
    if (places->len > MOST_NAMED)
        g_string_append_printf(list, " and %u more", places->len - MOST_NAMED);
    struct finding *finding = context_report(context, SEVERITY_NOTE);
    finding_summary(finding, "The file holds what look like credentials");
    finding_evidence(finding, "They are in %s.", list->str);
    finding_next(finding, "Before sharing it, run `jfr scrub --exclude-events "
                          "InitialEnvironmentVariable,InitialSystemProperty,JVMInformation,"
                          "SystemProcess,ProcessStart FILE`.");
}

const struct rule secrets_rule = {.kind = "secrets",
                                  .types = RULE_TYPES("jdk.InitialEnvironmentVariable",
                                                      "jdk.InitialSystemProperty",
                                                      "jdk.SystemProcess", "jdk.ProcessStart"),
                                  .examine = examine};
