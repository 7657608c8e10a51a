#include "viewer/screen/widgets/pane_tab.h"

#include "viewer/screen/mouse.h"

int pane_tab_draw(struct canvas line, int column, const char *name, int distance, enum role role)
{
    int end = distance == 0 ? canvas_printf(line, 0, column, ROLE_TAB, "[%s]", name)
                            : canvas_printf(line, 0, column, role, " %s ", name);
    mouse_offer_steps(canvas_part(line, 0, column, end), ACTION_PREVIOUS_PANE, ACTION_NEXT_PANE,
                      distance);
    return end;
}
