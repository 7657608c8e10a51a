#include "viewer/screen/widgets/pager.h"

#include "viewer/output/safe_text.h"
#include "viewer/screen/mouse.h"
#include "viewer/screen/widgets/list.h"

enum {
    COLUMN_GAP = 3,
    FRAME_WIDTH = 4,
    FRAME_HEIGHT = 2
};

struct pager {
    struct overlay overlay;
    char *title, *text;
    char **lines;
    int widest;
    struct list list; /* its row is the first that shows */
    int positions, height;
};

/* Returns the number of rows that the lines take, having drawn them from `row` down. */
static int draw_lines(const struct pager *pager, struct canvas canvas, int row)
{
    int first = row;
    for (char **line = pager->lines; *line; line++) {
        bool is_heading = g_str_has_prefix(*line, PAGER_HEADING);
        row = **line ? canvas_paragraph(canvas, row, is_heading ? ROLE_HEADING : ROLE_TEXT,
                                        *line + is_heading)
                     : row + 1;
    }
    return row - first;
}

static void draw(struct overlay *overlay, const struct app *app, struct canvas screen)
{
    mouse_offer_key(screen, PRESS_ESCAPE);
    struct pager *pager = (struct pager *)overlay;
    int room = app->body.width - FRAME_WIDTH;
    int width = MIN(MAX(pager->widest, (int)strlen(pager->title) + FRAME_WIDTH), room);
    int rows = draw_lines(pager, (struct canvas){.width = width}, 0);
    int tallest = app->body.height - FRAME_HEIGHT;
    int columns =
        CLAMP((rows + tallest - 1) / tallest, 1, (room + COLUMN_GAP) / (width + COLUMN_GAP));
    pager->height = MIN((rows + columns - 1) / columns, tallest);
    pager->positions = MAX(rows - columns * pager->height, 0) + 1;
    list_fit(&pager->list, pager->positions, 1);
    struct canvas box = canvas_box(app->body, pager->height,
                                   columns * (width + COLUMN_GAP) - COLUMN_GAP, pager->title);
    if (pager->list.row < pager->positions - 1)
        canvas_text((struct canvas){box.top + box.height, box.left, 1, box.width}, 0, 0,
                    ROLE_ACCENT, " ↓ more ");
    for (int column = 0; column < columns; column++) {
        draw_lines(pager, canvas_take_left(&box, width),
                   -(int)pager->list.row - column * pager->height);
        canvas_take_left(&box, COLUMN_GAP);
    }
}

static void take_key(struct overlay *overlay, struct app *app, gunichar key)
{
    struct pager *pager = (struct pager *)overlay;
    if (action_has_key(ACTION_COPY, key))
        app_copy(app, pager->text);
    else if (!list_key(&pager->list, key == ' ' ? PRESS_PAGE_DOWN : key, pager->positions,
                       pager->height))
        app_close_overlay(app, overlay);
}

static void clear(struct overlay *overlay)
{
    struct pager *pager = (struct pager *)overlay;
    g_strfreev(pager->lines);
    g_free(pager->title);
    g_free(pager->text);
}

void pager_open(struct app *app, const char *title, const char *text)
{
    static const struct overlay_ops ops = {.draw = draw, .key = take_key, .clear = clear};
    struct pager *pager = g_new0(struct pager, 1);
    pager->title = g_strdup(title);
    pager->text = g_strchomp(g_strdup(text));
    pager->lines = g_strsplit(pager->text, "\n", -1);
    g_strdelimit(pager->text, PAGER_HEADING, ' ');
    for (char **line = pager->lines; *line; line++) {
        g_autofree char *safe = safe_text(*line);
        pager->widest = MAX(pager->widest, text_width(safe));
    }
    app_open_overlay(app, &pager->overlay, &ops);
}
