#include "viewer/screen/widgets/list.h"

void list_fit(struct list *list, int64_t count, int height)
{
    height = MAX(height, 1);
    list->row = CLAMP(list->row, 0, MAX(count - 1, 0));
    list->top = CLAMP(list->top, list->row - height + 1, list->row);
    list->top = CLAMP(list->top, 0, MAX(count - height, 0));
}

bool list_act(struct list *list, enum action action, int64_t count, int height)
{
    if (action == ACTION_UP || action == ACTION_DOWN) {
        list->row += action == ACTION_UP ? -1 : 1;
    } else if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN) {
        list->row += action == ACTION_PAGE_UP ? -height : height;
        list->top += action == ACTION_PAGE_UP ? -height : height;
    } else if (action == ACTION_FIRST || action == ACTION_LAST) {
        list->row = action == ACTION_FIRST ? 0 : count - 1;
    } else {
        return false;
    }
    list_fit(list, count, height);
    return true;
}

bool list_key(struct list *list, gunichar key, int64_t count, int height)
{
    for (enum action action = 0; action < ACTION_COUNT; action++)
        if (action_has_key(action, key) && list_act(list, action, count, height))
            return true;
    /* Where letters are typed, the arrows must work however the keys are bound. */
    for (enum action action = 0; !key_is_text(key) && action < ACTION_COUNT; action++)
        if (action_has_usual_key(action, key) && list_act(list, action, count, height))
            return true;
    return false;
}
