/* The JVM's version, its flags, and the options on its command line that set no flag. */
#include "index/compare/draft.h"
#include "index/compare/settings.h"
#include "index/query/recording.h"
#include "index/query/repeated.h"
#include "index/secrets.h"

#include <math.h>

/* These differ from run to run, or say where output goes. */
static const char *const incidental[] = {
    "*Address",         "*Seed",   "*File",       "*Filename",  "*Path",
    "*FlightRecord*",   "OnError", "OnOut*",      "-Xlog:*",    "-Xloggc:*",
    "-Djava.io.tmpdir", "*.pid",   "-XX:OnError", "-XX:OnOut*", "-agentpath:*asyncProfiler*",
};

/* These show as the flags that they set. */
static const char *const flag_options[] = {"-XX:*", "-Xms", "-Xmx", "-Xmn", "-Xss"};

static bool matches_any(const char *name, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (g_pattern_match_simple(patterns[i], name))
            return true;
    return false;
}

static char *shown_value(const struct draft *draft, const char *name, const char *value)
{
    return draft->query->show_secrets || !value ? g_strdup(value) : secrets_mask_named(name, value);
}

static void add_if_changed(struct draft *draft, const char *name, const char *before,
                           const char *after)
{
    if (g_strcmp0(before, after) == 0 || matches_any(name, incidental, G_N_ELEMENTS(incidental)))
        return;
    g_autofree char *shown_name = shown_value(draft, NULL, name);
    g_autofree char *shown_before = shown_value(draft, name, before);
    g_autofree char *shown_after = shown_value(draft, name, after);
    draft_add(draft, (struct change){MEASURE_FLAGS, SUBJECT_FLAG, VERDICT_CHANGED, shown_name,
                                     .figures = {NAN, NAN}, .texts = {shown_before, shown_after},
                                     .impact = NAN});
}

/* Each release has flags of its own, so with `needs_both` a name on one side only is no change. */
static void add_differences(struct draft *draft, GHashTable *before, GHashTable *after,
                            bool needs_both)
{
    g_autoptr(GList) names =
        g_list_sort(g_list_concat(g_hash_table_get_keys(before), g_hash_table_get_keys(after)),
                    (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const char *earlier = g_hash_table_lookup(before, name->data);
        const char *later = g_hash_table_lookup(after, name->data);
        bool is_repeated = name->prev && strcmp(name->prev->data, name->data) == 0;
        if (!is_repeated && (!needs_both || (earlier && later)))
            add_if_changed(draft, name->data, earlier, later);
    }
}

static void add_option(GHashTable *options, const char *option, bool has_flags)
{
    bool has_size = option[1] == 'X' && option[2] && strlen(option) > strlen("-Xmx") &&
                    g_ascii_isdigit(option[strlen("-Xmx")]);
    size_t length = has_size ? strlen("-Xmx") : strcspn(option, "= ");
    g_autofree char *name = g_strndup(option, length);
    const char *value = has_size ? option + length : option[length] ? option + length + 1 : "set";
    if (has_flags && matches_any(name, flag_options, G_N_ELEMENTS(flag_options)))
        return;
    const char *earlier = g_hash_table_lookup(options, name);
    char *joined = earlier ? g_strconcat(earlier, " ", value, NULL) : g_strdup(value);
    g_hash_table_insert(options, g_steal_pointer(&name), joined);
}

/* From "-Dname" to its value, for the last JVM; NULL if its command line was not recorded. */
static GHashTable *read_options(const struct snapshot *snapshot, bool has_flags)
{
    g_autoptr(Recording) recording = recording_read(snapshot);
    const struct command_line *line = NULL;
    for (unsigned i = 0; i < recording->command_lines->len; i++) {
        const struct command_line *next =
            &g_array_index(recording->command_lines, struct command_line, i);
        line = next->jvm_arguments || next->java_arguments ? next : line;
    }
    if (!line)
        return NULL;
    GHashTable *options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    /* A value may hold spaces, and a piece of a secret must not pass for an option. */
    g_auto(GStrv) words =
        g_regex_split_simple(" +(?=-(?:[DX-]|javaagent|agent|verbose|[ed]s?a\\b|server|client))",
                             line->jvm_arguments ? line->jvm_arguments : "", G_REGEX_RAW, 0);
    for (char **word = words; *word; word++)
        if (**word == '-')
            add_option(options, g_strchomp(*word), has_flags);
    return options;
}

static const char *last_version(const struct snapshot *snapshot)
{
    const char *version = NULL;
    for (unsigned i = 0; i < snapshot->jvms->len; i++) {
        const struct jvm *jvm = &g_array_index(snapshot->jvms, struct jvm, i);
        version = jvm->version && !jvm_is_from_log(jvm) ? jvm->version : version;
    }
    return version;
}

static int64_t stack_depth(GHashTable *flags)
{
    enum {
        USUAL_DEPTH = 64
    };
    const char *options = g_hash_table_lookup(flags, "FlightRecorderOptions");
    const char *depth = options ? strstr(options, "stackdepth=") : NULL;
    return depth ? g_ascii_strtoll(strchr(depth, '=') + 1, NULL, 10) : USUAL_DEPTH;
}

void compare_flags(struct draft *draft)
{
    const struct snapshot *const *snapshots = draft->query->snapshots;
    const char *versions[SIDES] = {last_version(snapshots[BEFORE]), last_version(snapshots[AFTER])};
    if (versions[BEFORE] && versions[AFTER])
        add_if_changed(draft, "JVM", versions[BEFORE], versions[AFTER]);
    g_autoptr(GHashTable) before = recorded_flags(snapshots[BEFORE], 0);
    g_autoptr(GHashTable) after = recorded_flags(snapshots[AFTER], 0);
    bool has[SIDES] = {g_hash_table_size(before) > 0, g_hash_table_size(after) > 0};
    bool has_flags = draft_has_both(draft, MEASURE_FLAGS, has,
                                    "The JDK's own recorder writes flags by default.");
    g_autoptr(GHashTable) options_before = read_options(snapshots[BEFORE], has_flags);
    g_autoptr(GHashTable) options_after = read_options(snapshots[AFTER], has_flags);
    if (options_before && options_after)
        add_differences(draft, options_before, options_after, false);
    add_differences(draft, before, after, true);
    if (has_flags && stack_depth(before) != stack_depth(after))
        draft_note(draft,
                   "stacks: cut at %" G_GINT64_FORMAT " frames, then at %" G_GINT64_FORMAT
                   "; methods near the roots of deep ones may seem to change.",
                   stack_depth(before), stack_depth(after));
    if (has_flags || (options_before && options_after))
        draft->comparison->compared |= 1U << MEASURE_FLAGS;
}
