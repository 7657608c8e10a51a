#include "viewer/screen/widgets/prompt.h"

static void draw(struct overlay *overlay, G_GNUC_UNUSED const struct app *app, struct canvas screen)
{
    struct prompt *prompt = (struct prompt *)overlay;
    struct canvas line = canvas_take_bottom(&screen, 1);
    canvas_clear(line);
    canvas_take_left(&line, canvas_text(line, 0, 1, ROLE_KEY, prompt->label) + 1);
    editor_draw(&prompt->editor, line, &prompt->mistake, true);
    const char *above = prompt->mistake.message ? prompt->mistake.message : prompt->note;
    if (!above)
        return;
    struct canvas measure = {.width = screen.width - 2};
    struct canvas box = canvas_take_bottom(&screen, canvas_paragraph(measure, 0, ROLE_DIM, above));
    canvas_clear(box);
    canvas_take_left(&box, 1);
    canvas_take_right(&box, 1);
    canvas_paragraph(box, 0, prompt->mistake.message ? ROLE_ERROR : ROLE_DIM, above);
}

static void take_key(struct overlay *overlay, struct app *app, gunichar key)
{
    struct prompt *prompt = (struct prompt *)overlay;
    const struct prompt_ops *ops = prompt->ops;
    g_autofree char *before = g_strdup(prompt->editor.text->str);
    bool is_taken = (ops->key && ops->key(prompt, app, key)) || editor_key(&prompt->editor, key);
    if (strcmp(before, prompt->editor.text->str) != 0) {
        mistake_clear(&prompt->mistake);
        if (ops->changed)
            ops->changed(prompt, app);
    }
    if (!is_taken && key == PRESS_ENTER && ops->accept(prompt, app))
        app_close_overlay(app, overlay);
    if (!is_taken && key == PRESS_ESCAPE) {
        app_close_overlay(app, overlay);
        if (ops->cancel)
            ops->cancel(prompt, app);
    }
}

static void clear(struct overlay *overlay)
{
    struct prompt *prompt = (struct prompt *)overlay;
    if (prompt->ops->clear)
        prompt->ops->clear(prompt);
    editor_clear(&prompt->editor);
    mistake_clear(&prompt->mistake);
    g_free(prompt->label);
    g_free(prompt->note);
}

void prompt_open(struct prompt *prompt, struct app *app, const struct prompt_ops *ops,
                 const char *label, const char *text)
{
    static const struct overlay_ops overlay_ops = {.draw = draw, .key = take_key, .clear = clear};
    prompt->ops = ops;
    prompt->label = g_strdup(label);
    editor_init(&prompt->editor, text);
    app_open_overlay(app, &prompt->overlay, &overlay_ops);
}
