#include "viewer/screen/overlays/covers.h"

#include "viewer/screen/overlays/comparison.h"
#include "viewer/screen/overlays/stacks.h"
#include "viewer/screen/overlays/stacks/tabulate.h"

static const struct cover *const covers[] = {&stacks_cover, &comparison_cover, NULL};

static const char *cover_choice(unsigned place)
{
    return covers[place] ? covers[place]->name : NULL;
}

const struct setting cover_settings[] = {{STATE_COVER, SETTING_CHOICE, cover_choice},
                                         {STATE_DUMP, SETTING_NUMBER, NULL},
                                         {STATE_SEARCH, SETTING_TEXT, NULL},
                                         {0}};

const struct cover *cover_in_state(GKeyFile *state)
{
    g_autofree char *name = g_key_file_get_string(state, VIEW_STATE, STATE_COVER, NULL);
    const struct cover *const *cover = covers;
    while (*cover && g_strcmp0((*cover)->name, name) != 0)
        cover++;
    return *cover;
}

struct overlay *cover_on_screen(const struct app *app)
{
    for (unsigned i = app->overlays->len; i-- > 0;) {
        struct overlay *overlay = app->overlays->pdata[i];
        if (overlay->ops->act)
            return overlay;
    }
    return NULL;
}

void cover_take_key(struct overlay *cover, struct app *app, gunichar key)
{
    for (enum action action = 0; action < ACTION_COUNT; action++)
        if (action_has_key(action, key) && cover->ops->act(cover, app, action))
            return;
}

bool cover_pass_on(struct overlay *cover, struct app *app, enum action action)
{
    static const bool leaves_it_open[ACTION_COUNT] = {
        [ACTION_HELP] = true,       [ACTION_COMMAND] = true,      [ACTION_COPY_VIEW] = true,
        [ACTION_SAVE_TABLE] = true, [ACTION_COMMAND_LINE] = true, [ACTION_DAMAGE] = true,
        [ACTION_THEME] = true,      [ACTION_MOUSE] = true,        [ACTION_REDRAW] = true,
        [ACTION_SUSPEND] = true};
    if (leaves_it_open[action])
        return app_act(app, action);
    if (action != ACTION_QUIT && action != ACTION_STACKS && action != ACTION_THREAD_DUMPS &&
        strcmp(actions[action].section, "Views") != 0)
        return false;
    app_close_overlay(app, cover);
    if (action != ACTION_QUIT)
        app_act(app, action);
    return true;
}

void save_screen(const struct app *app, GKeyFile *state)
{
    const struct overlay *cover = cover_on_screen(app);
    app->view->ops->save(app->view, state);
    if (cover)
        cover->ops->save(cover, state);
}

bool tabulate_screen(const struct view_ops *view, const struct tabulation *table, GError **error)
{
    const struct cover *cover = cover_in_state(table->state);
    return (cover ? cover->tabulate : view->tabulate)(table, error);
}
