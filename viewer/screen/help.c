#include "viewer/screen/help.h"

#include "viewer/screen/widgets/pager.h"
#include "viewer/screen/widgets/picker.h"

static bool starts_section(enum action action)
{
    for (enum action earlier = 0; earlier < action; earlier++)
        if (strcmp(actions[earlier].section, actions[action].section) == 0)
            return false;
    return true;
}

void help_open(struct app *app)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (enum action first = 0; first < ACTION_COUNT; first++) {
        if (!starts_section(first))
            continue;
        g_string_append_printf(text, PAGER_HEADING "%s\n", actions[first].section);
        for (enum action action = first; action < ACTION_COUNT; action++)
            if (strcmp(actions[action].section, actions[first].section) == 0)
                g_string_append_printf(text, " %-14s %s\n", action_keys(action),
                                       actions[action].help);
        g_string_append_c(text, '\n');
    }
    g_string_append(text, PAGER_HEADING "Lanes\n");
    for (enum state state = STATE_COUNT; state-- > 0;)
        g_string_append_printf(text, " %s %s\n", state_glyph(state), state_name(state));
    g_string_append(text, " No data means nothing was recorded, not idle.\n");
    pager_open(app, "Keys", text->str);
}

static void do_action(struct picker *picker, struct app *app, unsigned item)
{
    app_close_overlay(app, &picker->overlay);
    if (!app_act(app, (enum action)item))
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
