#include "viewer/screen/overlays/filter_prompt.h"

#include "index/filter/complete.h"
#include "index/filter/token.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/widgets/prompt.h"
#include "viewer/user/history.h"

#define EXAMPLES "For example: timeout  |  dur > 10ms and thread ~ ^http-  |  Tab completes"

enum {
    MARGINS = 7 /* around an offer, with room for the ellipsis after it */
};

struct offers {
    GPtrArray *texts; /* NULL until they are known */
    size_t start;     /* of what they replace, which runs to the caret */
};

struct filter_prompt {
    struct prompt prompt;
    struct filter *old_filter;
    struct slot offering;
    struct offers cycle; /* while Tab is pressed again and again */
    unsigned chosen;
    struct typed_history history;
};

struct offers_job {
    struct job job;
    struct filter_prompt *state; /* only for the screen's thread */
    char *text;                  /* up to the caret */
    struct offers offers;
};

static struct offers find_offers(const char *text, size_t caret, const struct snapshot *snapshot,
                                 const struct focus *focus)
{
    struct offers offers;
    offers.texts = filter_complete(text, caret, snapshot, focus->types, &offers.start);
    return offers;
}

/* Lists as many as fit in a line, from the chosen one on if there is one. */
static void show_offers(struct filter_prompt *state, const struct app *app, const GPtrArray *texts)
{
    g_autoptr(GString) line = g_string_new("Tab:");
    bool is_cycling = texts == state->cycle.texts;
    unsigned first = is_cycling ? state->chosen : 0;
    for (unsigned i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[(first + i) % texts->len];
        if (i > 0 && text_width(line->str) + text_width(text) + MARGINS > app->body.width) {
            g_string_append(line, "  …");
            break;
        }
        g_string_append_printf(line, is_cycling && i == 0 ? " [%s]" : "  %s", text);
    }
    g_free(state->prompt.note);
    state->prompt.note = g_strdup(line->str);
}

static void run_offers(struct job *job)
{
    struct offers_job *offering = (struct offers_job *)job;
    offering->offers =
        find_offers(offering->text, strlen(offering->text), job->snapshot, &job->focus);
}

/* A word that can still be completed is not called a mistake. */
static void apply_offers(struct job *job, struct app *app)
{
    const struct offers_job *offering = (struct offers_job *)job;
    struct prompt *prompt = &offering->state->prompt;
    const struct offers *offers = &offering->offers;
    if (!offers->texts || offers->texts->len == 0)
        return;
    if (prompt->mistake.offset >= offers->start && prompt->mistake.offset <= prompt->editor.caret)
        mistake_clear(&prompt->mistake);
    show_offers(offering->state, app, offers->texts);
}

static void clear_offers(struct job *job)
{
    struct offers_job *offering = (struct offers_job *)job;
    g_free(offering->text);
    g_clear_pointer(&offering->offers.texts, g_ptr_array_unref);
}

static void ask_for_offers(struct filter_prompt *state, struct app *app)
{
    static const struct job_ops ops = {run_offers, apply_offers, clear_offers};
    struct offers_job *job = g_new0(struct offers_job, 1);
    job->state = state;
    job->text = g_strndup(state->prompt.editor.text->str, state->prompt.editor.caret);
    g_clear_pointer(&state->prompt.note, g_free);
    slot_ask(&state->offering, app, &job->job, &ops);
}

/* Puts the text in force, unless it is wrong. */
static bool try_filter(struct app *app, const char *text, struct mistake *mistake)
{
    g_autoptr(Filter) filter =
        filter_compile_in_zone(text, app->snapshot, app->options->zone, mistake);
    if (filter && g_strcmp0(text, app->focus.filter ? filter_text(app->focus.filter) : NULL) != 0)
        focus_set_filter(&app->focus, token_first(text).kind == TOKEN_END ? NULL : filter);
    return filter != NULL;
}

/* The terms before the one that has the mistake. */
static char *finished_terms(const char *text, const struct mistake *mistake)
{
    const char *end = text;
    for (struct token token = token_first(text); token.start < text + mistake->offset;
         token = token_after(&token))
        end = token.kind == TOKEN_AND || token.kind == TOKEN_OR ? token.start : end;
    return g_strchomp(g_strndup(text, (size_t)(end - text)));
}

static void follow_text(struct prompt *prompt, struct app *app)
{
    struct filter_prompt *state = (struct filter_prompt *)prompt;
    const char *text = prompt->editor.text->str;
    if (!try_filter(app, text, &prompt->mistake)) {
        g_autofree char *finished = finished_terms(text, &prompt->mistake);
        if (!try_filter(app, finished, NULL))
            focus_set_filter(&app->focus, state->old_filter);
    }
    if (!state->cycle.texts)
        ask_for_offers(state, app);
}

static void complete(struct filter_prompt *state, struct app *app, bool is_backward)
{
    struct editor *editor = &state->prompt.editor;
    bool is_first = !state->cycle.texts;
    if (is_first)
        state->cycle = find_offers(editor->text->str, editor->caret, app->snapshot, &app->focus);
    unsigned count = state->cycle.texts->len;
    if (count == 0)
        return;
    unsigned from = !is_first ? state->chosen : is_backward ? 0 : count - 1;
    state->chosen = (from + (is_backward ? count - 1 : 1)) % count;
    editor_replace(editor, state->cycle.start, editor->caret,
                   state->cycle.texts->pdata[state->chosen]);
    show_offers(state, app, state->cycle.texts);
}

static void recall(struct filter_prompt *state, bool is_back)
{
    struct editor *editor = &state->prompt.editor;
    const char *text = typed_history_step(&state->history, editor->text->str, is_back);
    if (text)
        editor_replace(editor, 0, editor->text->len, text);
}

static bool take_key(struct prompt *prompt, struct app *app, gunichar key)
{
    struct filter_prompt *state = (struct filter_prompt *)prompt;
    bool is_tab = key == PRESS_TAB || key == PRESS_BACK_TAB;
    slot_cancel(&state->offering);
    if (is_tab)
        complete(state, app, key == PRESS_BACK_TAB);
    else
        g_clear_pointer(&state->cycle.texts, g_ptr_array_unref);
    if (key == PRESS_UP || key == PRESS_DOWN)
        recall(state, key == PRESS_UP);
    return is_tab || key == PRESS_UP || key == PRESS_DOWN;
}

static void restore_filter(struct prompt *prompt, struct app *app)
{
    focus_set_filter(&app->focus, ((struct filter_prompt *)prompt)->old_filter);
}

static bool accept_filter(struct prompt *prompt, struct app *app)
{
    g_autofree char *text = g_strchomp(g_strdup(prompt->editor.text->str));
    if (!try_filter(app, text, &prompt->mistake))
        return false;
    g_autoptr(GError) error = NULL;
    if (*text && !typed_history_add(&((struct filter_prompt *)prompt)->history, text, &error))
        app_say(app, ROLE_WARNING, "History is not saved: %s", error->message);
    g_autoptr(Filter) filter = app->focus.filter ? filter_ref(app->focus.filter) : NULL;
    if (filter != ((struct filter_prompt *)prompt)->old_filter) {
        restore_filter(prompt, app);
        app_remember(app);
        focus_set_filter(&app->focus, filter);
    }
    return true;
}

static void clear(struct prompt *prompt)
{
    struct filter_prompt *state = (struct filter_prompt *)prompt;
    slot_clear(&state->offering);
    typed_history_clear(&state->history);
    g_clear_pointer(&state->cycle.texts, g_ptr_array_unref);
    g_clear_pointer(&state->old_filter, filter_unref);
}

void filter_prompt_open(struct app *app)
{
    static const struct prompt_ops ops = {.accept = accept_filter,
                                          .cancel = restore_filter,
                                          .changed = follow_text,
                                          .key = take_key,
                                          .clear = clear};
    struct filter_prompt *state = g_new0(struct filter_prompt, 1);
    const struct filter *filter = app->focus.filter;
    state->old_filter = filter ? filter_ref(filter) : NULL;
    state->history = typed_history_load(HISTORY_OF_FILTERS);
    state->prompt.note =
        g_strdup(filter ? "Ctrl-U and Enter drop the filter; Esc keeps it; Up recalls earlier ones"
                        : EXAMPLES);
    prompt_open(&state->prompt, app, &ops, "/", filter ? filter_text(filter) : "");
}
