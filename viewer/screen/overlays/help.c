#include "viewer/screen/overlays/help.h"

#include "viewer/screen/overlays/covers.h"
#include "viewer/screen/widgets/pager.h"
#include "viewer/screen/widgets/picker.h"

static bool starts_section(enum action action)
{
    for (enum action earlier = 0; earlier < action; earlier++)
        if (strcmp(actions[earlier].section, actions[action].section) == 0)
            return false;
    return true;
}

static void append_key(GString *text, const char *keys, const char *help)
{
    g_string_append_printf(text, " %-14s %s\n", keys, help);
}

static void append_section(GString *text, const char *section)
{
    g_string_append_printf(text, PAGER_HEADING "%s\n", section);
    for (enum action action = 0; action < ACTION_COUNT; action++)
        if (strcmp(actions[action].section, section) == 0)
            append_key(text, action_keys(action), actions[action].help);
    g_string_append_c(text, '\n');
}

/* All that the bottom line would offer if it had the room. */
static void append_keys_here(GString *text, const struct app *app)
{
    const struct overlay *top =
        app->overlays->len > 0 ? app->overlays->pdata[app->overlays->len - 1] : NULL;
    bool is_of_overlay = top && top->ops->hints;
    const struct hint *hint =
        is_of_overlay ? top->ops->hints(top) : app->view->ops->hints(app->view);
    g_string_append_printf(text, PAGER_HEADING "Here%s%s\n", is_of_overlay ? "" : ", in ",
                           is_of_overlay ? "" : app->view->ops->name);
    for (; hint->text; hint++) {
        g_auto(GStrv) names = action_hint_keys(hint->action, hint->keys ? hint->keys : "");
        g_autofree char *keys = g_strjoinv(" ", names);
        /* What Enter or a pair of keys does is particular to the place. */
        bool is_particular = hint->keys || hint->action == ACTION_OPEN || is_of_overlay;
        append_key(text, hint->keys ? keys : action_keys(hint->action),
                   is_particular ? hint->text : actions[hint->action].help);
    }
    g_string_append_c(text, '\n');
}

void help_open(struct app *app)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_keys_here(text, app);
    append_section(text, "Share");
    for (enum action first = 0; first < ACTION_COUNT; first++)
        if (starts_section(first) && strcmp(actions[first].section, "Share") != 0)
            append_section(text, actions[first].section);
    g_string_append(text, PAGER_HEADING "Lanes\n");
    for (enum state state = STATE_COUNT; state-- > 0;)
        g_string_append_printf(text, " %s %s\n", state_glyph(state), state_name(state));
    g_string_append(text, " No data means nothing was recorded, not idle.\n");
    pager_open(app, "Keys", text->str);
}

/* An action that is listed under a view's name goes there. */
static bool act_in_its_view(struct app *app, enum action action)
{
    const struct view_ops *home = view_named(actions[action].section);
    if (!home || home == app->view->ops)
        return false;
    app_remember(app);
    app_show(app, home->name, NULL);
    app_update(app);
    return app_act(app, action);
}

static void do_action(struct picker *picker, struct app *app, unsigned item)
{
    app_close_overlay(app, &picker->overlay);
    struct overlay *cover = cover_on_screen(app);
    if (cover && cover->ops->act(cover, app, (enum action)item))
        return;
    if (cover)
        app_close_overlay(app, cover);
    if (!app_act(app, (enum action)item) && !act_in_its_view(app, (enum action)item))
        app_say(app, ROLE_TEXT, "\"%s\" does nothing here.", actions[item].name);
}

void help_find_action(struct app *app)
{
    static const struct picker_ops ops = {.choose = do_action};
    struct picker *picker = g_new0(struct picker, 1);
    picker_open(picker, app, &ops, "Actions");
    for (enum action action = 0; action < ACTION_COUNT; action++) {
        g_autofree char *detail =
            g_strdup_printf("%-14s %s", action_keys(action), actions[action].help);
        picker_add(picker, actions[action].name, detail);
    }
}
