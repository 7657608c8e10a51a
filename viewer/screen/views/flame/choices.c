#include "viewer/screen/views/flame/choices.h"

#include "index/query/moment.h"
#include "viewer/screen/views/flame/graph_pane.h"
#include "viewer/screen/views/flame/questions.h"
#include "viewer/screen/widgets/picker.h"
#include "viewer/screen/widgets/questions.h"

struct kind_picker {
    struct picker picker;
    struct flame *flame;
    enum sample_kind kinds[SAMPLE_KIND_COUNT]; /* by item */
};

struct flame_dialogue {
    struct dialogue dialogue;
    struct flame *flame;
};

static void take_kind(struct picker *picker, struct app *app, unsigned item)
{
    struct flame *flame = ((struct kind_picker *)picker)->flame;
    graph_pane_go_to(flame, NULL, NULL);
    flame->options.kind = ((struct kind_picker *)picker)->kinds[item];
    flame->has_kind = true;
    flame->methods.list = (struct list){0};
    app_close_overlay(app, &picker->overlay);
}

/* Those that the trace has come first. The others can be chosen to learn how to record them. */
static void pick_kind(struct flame *flame, struct app *app)
{
    static const struct picker_ops ops = {.choose = take_kind};
    const struct survey_job *survey = flame_survey(flame);
    struct kind_picker *picker = g_new0(struct kind_picker, 1);
    picker->flame = flame;
    picker_open(&picker->picker, app, &ops, "Kind of sample");
    for (unsigned step = 0, item = 0; step < 2 * SAMPLE_KIND_COUNT; step++) {
        enum sample_kind kind = step % SAMPLE_KIND_COUNT;
        bool is_recorded = !survey || survey->types[kind]->len > 0;
        if (is_recorded != (step < SAMPLE_KIND_COUNT))
            continue;
        g_autofree char *detail =
            g_strconcat(sample_kinds[kind].title, is_recorded ? "" : " (none recorded)", NULL);
        picker_add(&picker->picker, sample_kinds[kind].name, detail);
        picker->kinds[item++] = kind;
    }
}

static bool take_search(struct dialogue *dialogue, struct app *app, const char *text,
                        GError **error)
{
    struct flame *flame = ((struct flame_dialogue *)dialogue)->flame;
    g_autoptr(Pattern) pattern = *text ? search_compile(text, NULL, error) : NULL;
    if (*text && !pattern)
        return false;
    app_remember(app);
    flame_set_text(&flame->search_text, *text ? text : NULL);
    flame->methods.list = (struct list){0};
    return true;
}

static bool take_half_life(struct dialogue *dialogue, G_GNUC_UNUSED struct app *app,
                           const char *text, GError **error)
{
    int64_t half_life = 0;
    if (*text && !span_parse(text, &half_life))
        return fail(error, TINE_ERROR_USAGE, "Type a span such as 10s, or nothing for none.");
    ((struct flame_dialogue *)dialogue)->flame->options.half_life = half_life;
    return true;
}

static void ask(struct flame *flame, struct app *app, const char *label, text_answer answer)
{
    struct flame_dialogue *dialogue = g_new0(struct flame_dialogue, 1);
    dialogue->flame = flame;
    ask_for_text(&dialogue->dialogue, app, label, "", answer);
}

static bool reshape(struct flame *flame, enum action action)
{
    struct profile_options *options = &flame->options;
    if (action == ACTION_INVERT)
        flame->is_inverted = !flame->is_inverted;
    else if (action == ACTION_ROOTS)
        options->roots = options->roots == ROOTS_BY_THREAD ? ROOTS_NONE : options->roots + 1;
    else if (action == ACTION_LINES)
        options->has_lines = !options->has_lines;
    else if (action == ACTION_FOLD_JDK)
        options->folds_platform = !options->folds_platform;
    else
        return false;
    graph_pane_start_over(flame);
    return true;
}

bool flame_choose(struct flame *flame, struct app *app, enum action action)
{
    if (action == ACTION_SAMPLE_KIND)
        pick_kind(flame, app);
    else if (action == ACTION_SEARCH)
        ask(flame, app, "Find frames (empty for none):", take_search);
    else if (action == ACTION_HALF_LIFE)
        ask(flame, app, "Half-life (empty for none):", take_half_life);
    else
        return reshape(flame, action);
    return true;
}
