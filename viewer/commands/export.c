#include "index/export/export.h"
#include "viewer/commands/command.h"

#include "index/mistake.h"

#define FORMAT_NAMES "collapsed, svg, pprof, perfetto or sqlite"

struct export
{
    struct invocation *invocation;
    const struct export_format *format;
    struct profile_options profile;
    struct export_request request;
};

static bool has_format(const char *name)
{
    return export_format_named(name) != NULL;
}

static bool read_format(struct export *export, GError **error)
{
    const char *name = invocation_option(export->invocation, OPTION_FORMAT);
    const char *path = invocation_option(export->invocation, OPTION_OUTPUT);
    bool wants_rows = export->invocation->format != RESULT_TABLE;
    if (!wants_rows)
        export->format = name ? export_format_named(name) : export_format_of_path(path ?: "");
    if (!export->format)
        fail(error, TINE_ERROR_USAGE, "give --format " FORMAT_NAMES "%s",
             wants_rows ? "; for rows, use tine print or tine sql"
                        : ", or -o with an extension such as .svg");
    return export->format != NULL;
}

static bool check_choices(const struct export *export, GError **error)
{
    static const enum export_choice needs[OPTION_COUNT] = {
        [OPTION_KIND] = CHOICE_KIND,      [OPTION_BY] = CHOICE_SHAPE,
        [OPTION_LINES] = CHOICE_SHAPE,    [OPTION_OBJECTS] = CHOICE_SHAPE,
        [OPTION_INVERTED] = CHOICE_SHAPE, [OPTION_STACK_DEPTH] = CHOICE_STACK_DEPTH};
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (invocation_option(export->invocation, option) &&
            needs[option] & ~export->format->choices)
            return fail(error, TINE_ERROR_USAGE,
                        "%s does not apply to --format %s; see tine export --help",
                        options[option].name, export->format->name);
    return true;
}

static bool read_kind(struct export *export, GError **error)
{
    const char *name = invocation_option(export->invocation, OPTION_KIND);
    if (!name || sample_kind_named(name, &export->profile.kind))
        return true;
    struct nearest nearest = {.word = name};
    g_autoptr(GString) message = g_string_new("the kind must be one of");
    for (enum sample_kind kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        nearest_offer(&nearest, sample_kinds[kind].name);
        g_string_append_printf(message, "%s %s", kind ? "," : "", sample_kinds[kind].name);
    }
    return fail_at_word(error, options[OPTION_KIND].name, name, message->str, nearest.name);
}

static bool read_shape(struct export *export, GError **error)
{
    const struct invocation *invocation = export->invocation;
    bool has_all = !(export->format->choices & CHOICE_SHAPE);
    const char *by = has_all ? "thread" : invocation_option(invocation, OPTION_BY);
    export->profile.has_lines = has_all || invocation_option(invocation, OPTION_LINES);
    export->profile.has_objects = has_all || invocation_option(invocation, OPTION_OBJECTS);
    export->request.is_inverted = invocation_option(invocation, OPTION_INVERTED);
    if (!by)
        return true;
    export->profile.roots = strcmp(by, "pool") == 0 ? ROOTS_BY_POOL : ROOTS_BY_THREAD;
    return strcmp(by, "pool") == 0 || strcmp(by, "thread") == 0 ||
           fail_at_word(error, options[OPTION_BY].name, by, "write thread or pool", NULL);
}

static bool open_output(const struct export *export, GError **error)
{
    struct invocation *invocation = export->invocation;
    if (!output_redirect(&invocation->output, invocation_option(invocation, OPTION_OUTPUT),
                         (const char *const *)invocation->arguments.operands->pdata, error))
        return false;
    return !export->format->is_binary || !invocation->output.width ||
           fail(error, TINE_ERROR_USAGE,
                "--format %s is binary, and not for a terminal; add -o FILE", export->format->name);
}

static bool open_traces(struct export *export, const struct type_mask *needed, GError **error)
{
    struct invocation *invocation = export->invocation;
    if (!invocation_open(invocation, needed, error))
        return false;
    export->request.snapshot = invocation->snapshot;
    export->request.selection = invocation->selection;
    export->request.shows_secrets = invocation_option(invocation, OPTION_SHOW_SECRETS);
    export->request.progress = progress_bar_start(&invocation->bar, "Exporting");
    return true;
}

static bool write_export(const struct export *export, GError **error)
{
    struct output_sink sink = output_as_sink(&export->invocation->output);
    return export->format->write(&export->request, &sink.sink, error);
}

/* By the counts of types, which even a partial index has. */
static bool may_have_kind(const struct snapshot *snapshot, enum sample_kind kind)
{
    for (unsigned i = 0; i < snapshot->types->len; i++) {
        const struct event_type *type = snapshot->types->pdata[i];
        const struct sample_source *source = type->count ? sample_source_of(type, kind) : NULL;
        if (source && source->clock != SAMPLE_WALL_CLOCK)
            return true;
    }
    return false;
}

static void explain_empty(const struct export *export)
{
    const struct snapshot *snapshot = export->request.snapshot;
    const struct sample_kind_info *info = &sample_kinds[export->profile.kind];
    g_autoptr(Sampling) sampling = sampling_new(snapshot, &SELECT_ALL, export->profile.kind);
    g_autoptr(GString) message = g_string_new(NULL);
    if (sampling_has_events(sampling))
        g_string_printf(message, "no %s samples are selected, so the export is empty.", info->name);
    else
        g_string_printf(message, "no %s samples were recorded, so the export is empty. %s",
                        info->name, info->remedy);
    const char *before = " Other kinds to try with --kind: ";
    for (enum sample_kind kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        if (kind != export->profile.kind && may_have_kind(snapshot, kind)) {
            g_string_append_printf(message, "%s%s", before, sample_kinds[kind].name);
            before = ", ";
        }
    }
    invocation_tell(export->invocation, message->str);
}

static char *make_title(const struct export *export)
{
    const struct snapshot *snapshot = export->request.snapshot;
    g_autofree char *file = g_path_get_basename(trace_name(snapshot->traces[0].trace));
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s%s: %s", sample_kinds[export->profile.kind].title,
                    export->request.is_inverted ? ", inverted" : "", file);
    if (snapshot->trace_count > 1)
        g_string_append_printf(title, " and %u more", snapshot->trace_count - 1);
    return g_string_free(title, false);
}

/* Says which slice it is, for someone who did not see the command. */
static char *make_subtitle(const struct invocation *invocation)
{
    const struct time_style *style = &invocation->time_style;
    int64_t from = MAX(invocation->selection.from, invocation->snapshot->start_ts);
    int64_t to = MIN(invocation->selection.to, invocation->snapshot->end_ts);
    GString *text = g_string_new(NULL);
    if (from < to)
        g_string_printf(text, "%s from %s", spell_length(style, to - from).text,
                        spell_date_time(style, from, 3).text);
    if (from < to && style->clock == CLOCK_WALL)
        g_string_append_printf(text, " UTC%s", spell_zone(style, from).text);
    static const enum option shown[] = {OPTION_EVENTS, OPTION_FILTER};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        if (invocation_option(invocation, shown[i]))
            g_string_append_printf(text, "   %s %s", options[shown[i]].name,
                                   invocation_option(invocation, shown[i]));
    return g_string_free(text, false);
}

static bool export_samples(struct export *export, GError **error)
{
    struct export_request *request = &export->request;
    g_autoptr(TypeMask) needed = type_mask_new();
    sample_kind_add_types(export->profile.kind, needed);
    if (!open_traces(export, needed, error))
        return false;
    g_autoptr(Profile) profile = profile_compute(request->snapshot, &request->selection,
                                                 &export->profile, NULL, request->progress);
    if (profile->paths->len == 0)
        explain_empty(export);
    g_autofree char *title = make_title(export);
    g_autofree char *subtitle = make_subtitle(export->invocation);
    request->profile = profile;
    request->title = title;
    request->subtitle = subtitle;
    return write_export(export, error);
}

static bool export_events(struct export *export, GError **error)
{
    return open_traces(export, NULL, error) && write_export(export, error);
}

static bool run(struct invocation *invocation, GError **error)
{
    struct export export = {invocation, .profile.kind = SAMPLE_CPU};
    return read_format(&export, error) && check_choices(&export, error) &&
           read_kind(&export, error) && read_shape(&export, error) &&
           arguments_stack_depth(&invocation->arguments, &export.request.stack_depth, error) &&
           open_output(&export, error) &&
           (export.format->choices & CHOICE_KIND ? export_samples(&export, error)
                                                 : export_events(&export, error)) &&
           invocation_finish(invocation, error) && output_keep(&invocation->output, error);
}

const struct command export_command = {
    .name = "export",
    .operands = "TRACE...",
    .purpose = "write a profile or the events for another tool",
    .details = "Writes what is selected in one of these formats. The extension of -o can stand\n"
               "in for --format.\n\n"
               "  collapsed  .folded  a line for each stack, with its weight\n"
               "  svg        .svg     a flame graph with zoom and search, for a browser\n"
               "  pprof      .pb.gz   a profile that always has lines, threads and objects\n"
               "  perfetto   .json    threads, pauses and counters over time, as a Chrome trace\n"
               "  sqlite     .db      the tables of tine sql, for sqlite3 or DuckDB\n\n"
               "The first three hold one --kind of sample, by default cpu. --by, --lines,\n"
               "--objects and --inverted shape the first two. --stack-depth is for perfetto.\n",
    .has_format = has_format,
    .own_formats = FORMAT_NAMES,
    .run = run,
};
