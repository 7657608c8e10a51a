#include "viewer/screen/widgets/picker.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/mouse.h"

enum {
    BOX_WIDTH = 100,
    BOX_HEIGHT = 30,
    OTHER_ROWS = 3 /* the search, the rule below it and the footer */
};

enum match {
    MATCH_START,
    MATCH_INSIDE,
    MATCH_DETAIL,
    MATCH_SCATTERED,
    MATCH_NONE
};

static enum match judge(const char *wanted, const char *name, const char *detail)
{
    const char *found = strcasestr(name, wanted);
    if (found)
        return found == name ? MATCH_START : MATCH_INSIDE;
    if (strcasestr(detail, wanted))
        return MATCH_DETAIL;
    for (; *name && *wanted; name++)
        wanted += g_ascii_tolower(*name) == g_ascii_tolower(*wanted);
    return *wanted ? MATCH_NONE : MATCH_SCATTERED;
}

/* Item numbers, best first. */
static GArray *find_matches(const struct picker *picker)
{
    GArray *matches = g_array_new(false, false, sizeof(unsigned));
    for (enum match match = 0; match < MATCH_NONE; match++)
        for (unsigned i = 0; i < picker->names->len; i++)
            if (judge(picker->search.text->str, picker->names->pdata[i],
                      picker->details->pdata[i]) == match)
                g_array_append_val(matches, i);
    return matches;
}

int picker_current(const struct picker *picker)
{
    g_autoptr(GArray) matches = find_matches(picker);
    if (matches->len == 0)
        return -1;
    return (int)g_array_index(matches, unsigned, MIN(picker->list.row, matches->len - 1));
}

static void draw_items(struct picker *picker, struct canvas canvas)
{
    g_autoptr(GArray) matches = find_matches(picker);
    int name_width = 0;
    for (unsigned i = 0; i < picker->names->len; i++)
        name_width = MAX(name_width, text_width(picker->names->pdata[i]));
    name_width = MIN(name_width, canvas.width * 3 / 5);
    picker->height = canvas.height;
    list_fit(&picker->list, matches->len, canvas.height);
    for (int row = 0; row < canvas.height && picker->list.top + row < matches->len; row++) {
        unsigned item = g_array_index(matches, unsigned, picker->list.top + row);
        canvas_cell(canvas, row, 2, name_width, ROLE_TEXT, picker->names->pdata[item],
                    FIT_KEEP_BOTH);
        canvas_cell(canvas, row, name_width + 4, canvas.width - name_width - 4, ROLE_DIM,
                    picker->details->pdata[item], FIT_LEFT);
    }
    int cursor_row = (int)(picker->list.row - picker->list.top);
    canvas_text(canvas, cursor_row, 0, ROLE_DIM, matches->len > 0 ? ">" : "  Nothing here.");
    mouse_offer_rows(canvas, matches->len - picker->list.top, cursor_row);
    if (matches->len > 0)
        canvas_restyle(canvas, cursor_row, 0, canvas.width, ROLE_CURSOR);
}

static void draw(struct overlay *overlay, const struct app *app, G_GNUC_UNUSED struct canvas screen)
{
    struct picker *picker = (struct picker *)overlay;
    int height = CLAMP((int)picker->names->len, 1, BOX_HEIGHT) + OTHER_ROWS;
    struct canvas box = canvas_box(app->body, height, BOX_WIDTH, picker->title);
    struct canvas search = canvas_take_top(&box, 1);
    canvas_take_left(&search, canvas_text(search, 0, 0, ROLE_DIM, "find: "));
    editor_draw(&picker->search, search, NULL, true);
    canvas_rule(canvas_take_top(&box, 1), 0, NULL);
    canvas_text(canvas_take_bottom(&box, 1), 0, 0, ROLE_DIM,
                picker->ops->footer ? picker->ops->footer : "Enter choose  Esc close");
    draw_items(picker, box);
}

static void obey(struct picker *picker, struct app *app, gunichar key)
{
    g_autoptr(GArray) matches = find_matches(picker);
    if ((picker->ops->key && picker->ops->key(picker, app, key)) ||
        (!key_is_text(key) && list_key(&picker->list, key, matches->len, picker->height)))
        return;
    if (editor_key(&picker->search, key))
        picker->list = (struct list){0};
    else if (key == PRESS_ESCAPE)
        app_close_overlay(app, &picker->overlay);
    else if (key == PRESS_ENTER && matches->len > 0)
        picker->ops->choose(picker, app, (unsigned)picker_current(picker));
}

static void take_key(struct overlay *overlay, struct app *app, gunichar key)
{
    struct picker *picker = (struct picker *)overlay;
    int before = picker->ops->moved ? picker_current(picker) : -1;
    obey(picker, app, key);
    int after = picker->ops->moved ? picker_current(picker) : -1;
    if (after >= 0 && after != before)
        picker->ops->moved(picker, (unsigned)after);
}

static void clear(struct overlay *overlay)
{
    struct picker *picker = (struct picker *)overlay;
    if (picker->ops->clear)
        picker->ops->clear(picker);
    g_ptr_array_unref(picker->names);
    g_ptr_array_unref(picker->details);
    editor_clear(&picker->search);
    g_free(picker->title);
}

void picker_open(struct picker *picker, struct app *app, const struct picker_ops *ops,
                 const char *title)
{
    static const struct overlay_ops overlay_ops = {.draw = draw, .key = take_key, .clear = clear};
    picker->ops = ops;
    picker->title = g_strdup(title);
    picker->names = g_ptr_array_new_with_free_func(g_free);
    picker->details = g_ptr_array_new_with_free_func(g_free);
    editor_init(&picker->search, "");
    app_open_overlay(app, &picker->overlay, &overlay_ops);
}

void picker_add(struct picker *picker, const char *name, const char *detail)
{
    g_ptr_array_add(picker->names, safe_text(name));
    g_ptr_array_add(picker->details, safe_text(detail ? detail : ""));
}
