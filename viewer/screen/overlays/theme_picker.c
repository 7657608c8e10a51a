#include "viewer/screen/overlays/theme_picker.h"

#include "viewer/screen/terminal/terminal.h"
#include "viewer/screen/widgets/pager.h"
#include "viewer/screen/widgets/picker.h"

struct theme_picker {
    struct picker picker;
    char **names;
    struct theme kept; /* what is in force once the picker closes */
};

static void preview(struct picker *picker, unsigned item)
{
    struct theme theme;
    theme_load(&theme, ((struct theme_picker *)picker)->names[item], NULL);
    terminal_set_theme(&theme);
}

static void choose(struct picker *picker, struct app *app, unsigned item)
{
    struct theme_picker *themes = (struct theme_picker *)picker;
    g_autoptr(GError) error = NULL;
    app_close_overlay(app, &picker->overlay);
    if (!theme_load(&themes->kept, themes->names[item], &error))
        pager_open(app, "Mistakes in the theme", error->message);
    app_say(app, ROLE_TEXT, "To keep it, put \"theme = %s\" in tine's config file.",
            themes->names[item]);
}

static void clear(struct picker *picker)
{
    struct theme_picker *themes = (struct theme_picker *)picker;
    terminal_set_theme(&themes->kept);
    g_strfreev(themes->names);
}

void theme_picker_open(struct app *app)
{
    static const struct picker_ops ops = {
        .choose = choose, .moved = preview, .clear = clear, .footer = "Enter keep  Esc undo"};
    struct theme_picker *themes = g_new0(struct theme_picker, 1);
    themes->names = theme_names();
    themes->kept = *terminal_theme();
    picker_open(&themes->picker, app, &ops, "Themes");
    for (unsigned item = 0; themes->names[item]; item++) {
        struct theme theme;
        bool is_sound = theme_load(&theme, themes->names[item], NULL);
        picker_add(&themes->picker, themes->names[item], is_sound ? theme.about : "has mistakes");
        if (strcmp(theme.name, themes->kept.name) == 0)
            themes->picker.list.row = item;
    }
}
