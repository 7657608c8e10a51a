#include "viewer/screen/overlays/sharing.h"

#include "viewer/screen/address.h"
#include "viewer/screen/chrome.h"
#include "viewer/screen/overlays/covers.h"
#include "viewer/screen/terminal/terminal.h"
#include "viewer/screen/widgets/pager.h"
#include "viewer/screen/widgets/questions.h"

#include <sys/stat.h>

void share_screen(struct app *app)
{
    app_draw(app); /* without the list of actions, if it was chosen there */
    g_autofree char *text = g_strchomp(terminal_text());
    char *bottom_line = strrchr(text, '\n');
    if (bottom_line)
        *bottom_line = '\0';
    app_copy(app, g_strchomp(text));
}

/* Until then the rows are not all there, and the options are not in force. */
static bool is_indexed(struct app *app)
{
    if (app->indexer)
        app_say(app, ROLE_WARNING, "Try again once the trace is indexed.");
    return !app->indexer;
}

void share_command_line(struct app *app)
{
    if (!is_indexed(app))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *line = address_of_screen(app, &error);
    if (!line) {
        app_say(app, ROLE_WARNING, "%s", error->message);
        return;
    }
    pager_open(app, "This command opens this view", line);
    app_copy(app, line);
}

/* Holds the keys while a table is written, so that it can be cancelled. */
struct writing {
    struct overlay overlay;
    struct slot slot;
};

struct table_job {
    struct job job;
    struct writing *writing; /* only for the screen's thread */
    const struct view_ops *view;
    GKeyFile *state;
    char *path, **inputs;
    enum result_format format;
    uint64_t row_count;
    GError *error;
};

struct table_dialogue {
    struct dialogue dialogue;
    char *path;
};

static bool write_rows(struct table_job *job, struct output *output)
{
    const struct result_style style = {
        .format = job->format,
        .table = {.time_style = job->job.time_style, .is_ascii = job->job.options->is_ascii}};
    g_autoptr(Result) result = result_new(output, &style);
    const struct tabulation table = {.snapshot = job->job.snapshot,
                                     .selection = &job->job.selection,
                                     .state = job->state,
                                     .time_style = job->job.time_style,
                                     .shows_secrets = job->job.options->shows_secrets,
                                     .is_for_people = job->format == RESULT_TABLE,
                                     .progress = &job->job.progress,
                                     .result = result};
    bool is_whole = tabulate_screen(job->view, &table, &job->error);
    job->row_count = result_row_count(result);
    return is_whole && !progress_is_cancelled(&job->job.progress);
}

static void write_table(struct job *base)
{
    static GMutex one_file; /* a cancelled job may still have its own open */
    g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&one_file);
    struct table_job *job = (struct table_job *)base;
    struct output output;
    output_init(&output, NULL);
    if (output_redirect(&output, job->path, (const char *const *)job->inputs, &job->error) &&
        write_rows(job, &output))
        output_keep(&output, &job->error);
    output_clear(&output);
}

static void tell_outcome(struct job *base, struct app *app)
{
    const struct table_job *job = (const struct table_job *)base;
    if (job->error)
        app_say(app, ROLE_ERROR, "Not saved: %s", job->error->message);
    else
        app_say(app, ROLE_TEXT, "Wrote %s row%s to %s", spell_count((int64_t)job->row_count).text,
                job->row_count == 1 ? "" : "s", job->path);
    app_close_overlay(app, &job->writing->overlay);
}

static void table_job_clear(struct job *base)
{
    struct table_job *job = (struct table_job *)base;
    g_key_file_unref(job->state);
    g_free(job->path);
    g_strfreev(job->inputs);
    g_clear_error(&job->error);
}

static void draw_writing(G_GNUC_UNUSED struct overlay *overlay, const struct app *app,
                         struct canvas screen)
{
    chrome_draw_hints(app, screen,
                      (const struct hint[]){{ACTION_BACK, "stops writing the table", NULL}, {0}});
}

static void cancel_on_key(struct overlay *overlay, struct app *app, gunichar key)
{
    if (key != PRESS_ESCAPE && !action_has_key(ACTION_BACK, key))
        return;
    app_say(app, ROLE_TEXT, "Stopped. No part of a table is left behind.");
    app_close_overlay(app, overlay);
}

static void writing_clear(struct overlay *overlay)
{
    slot_clear(&((struct writing *)overlay)->slot);
}

/* RESULT_FORMAT_COUNT if the extension names none. */
static enum result_format format_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    if (dot && g_ascii_strcasecmp(dot + 1, "txt") == 0)
        return RESULT_TABLE;
    enum result_format format = RESULT_CSV;
    while (format < RESULT_FORMAT_COUNT &&
           (!dot || g_ascii_strcasecmp(dot + 1, result_format_names[format]) != 0))
        format++;
    return format;
}

static void start_writing(struct app *app, const char *path)
{
    static const struct overlay_ops overlay_ops = {
        .draw = draw_writing, .key = cancel_on_key, .clear = writing_clear};
    static const struct job_ops ops = {write_table, tell_outcome, table_job_clear};
    struct table_job *job = g_new(struct table_job, 1);
    *job = (struct table_job){.writing = g_new0(struct writing, 1),
                              .view = app->view->ops,
                              .state = g_key_file_new(),
                              .path = g_strdup(path),
                              .inputs = g_new0(char *, app->workspace->trace_count + 1),
                              .format = format_of(path)};
    for (unsigned i = 0; i < app->workspace->trace_count; i++)
        job->inputs[i] = g_strdup(app->workspace->traces[i].operand);
    save_screen(app, job->state);
    g_key_file_set_int64(job->state, VIEW_STATE, STATE_CURSOR, app->focus.cursor);
    app_open_overlay(app, &job->writing->overlay, &overlay_ops);
    slot_ask(&job->writing->slot, app, &job->job, &ops);
}

static void take_replacing(struct dialogue *dialogue, struct app *app, bool is_yes)
{
    if (is_yes)
        start_writing(app, ((struct table_dialogue *)dialogue)->path);
    else
        app_say(app, ROLE_TEXT, "Nothing was saved.");
}

static bool take_path(struct dialogue *dialogue, struct app *app, const char *text, GError **error)
{
    g_autofree char *path = g_str_has_prefix(text, "~/")
                                ? g_build_filename(g_get_home_dir(), text + 1, NULL)
                                : g_strdup(text);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (format_of(path) == RESULT_FORMAT_COUNT)
        return fail(error, TINE_ERROR_USAGE,
                    "End the name with .csv, .tsv, .json, .jsonl or .txt.");
    if (exists && !S_ISREG(status.st_mode))
        return fail(error, TINE_ERROR_USAGE, "That exists, and is not a plain file.");
    ((struct table_dialogue *)dialogue)->path = g_strdup(path);
    if (exists)
        ask_yes_or_no(dialogue, app, "The file exists. Replace it?", take_replacing);
    else
        start_writing(app, path);
    return true;
}

static void dialogue_clear(struct dialogue *dialogue)
{
    g_free(((struct table_dialogue *)dialogue)->path);
}

void share_table(struct app *app)
{
    if (!is_indexed(app))
        return;
    struct table_dialogue *state = g_new0(struct table_dialogue, 1);
    g_autoptr(GKeyFile) screen = g_key_file_new();
    save_screen(app, screen);
    const struct cover *cover = cover_in_state(screen);
    g_autofree char *view = g_ascii_strdown(cover ? cover->name : app->view->ops->name, -1);
    g_autofree char *name = g_strconcat(view, ".csv", NULL);
    state->dialogue.clear = dialogue_clear;
    ask_for_text(&state->dialogue, app, "Write the table to:", name, take_path);
}
