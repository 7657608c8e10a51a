#include "viewer/screen/widgets/hints.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/mouse.h"

enum {
    GAP = 2
};

static char **key_names(const struct hint *hint)
{
    if (hint->keys)
        return action_hint_keys(hint->action, hint->keys);
    char *names[] = {action_key_name(hint->action), NULL};
    return g_memdup2(names, sizeof names);
}

int hint_width(const struct hint *hint)
{
    g_auto(GStrv) names = key_names(hint);
    int width = 0;
    for (char **name = names; *name; name++)
        width += **name ? text_width(*name) + 1 : 0;
    return width > 0 ? width + text_width(hint->text) + GAP : 0;
}

int hint_draw(struct canvas line, int column, const struct hint *hint)
{
    int end = column + hint_width(hint);
    if (end == column || end - GAP > line.width)
        return end == column ? column : line.width;
    g_auto(GStrv) names = key_names(hint);
    const char *usual = hint->keys ? hint->keys : "";
    int start = column;
    char separator = ' ';
    for (char **name = names; *name; name++) {
        if (**name) {
            if (column > start)
                column = canvas_printf(line, 0, column, ROLE_KEY, "%c", separator);
            int after = canvas_text(line, 0, column, ROLE_KEY, *name);
            /* The words after the keys count as the first of them. */
            mouse_offer_key(canvas_part(line, 0, column, column == start ? end - GAP : after),
                            key_named(*name));
            column = after;
        }
        usual += strcspn(usual, HINT_SEPARATORS);
        separator = *usual ? *usual++ : ' ';
    }
    canvas_text(line, 0, column + 1, ROLE_DIM, hint->text);
    return end;
}
