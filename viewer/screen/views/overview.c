#include "viewer/screen/views/overview.h"

static void request(G_GNUC_UNUSED struct view *view, G_GNUC_UNUSED struct app *app)
{
}
static void draw(G_GNUC_UNUSED struct view *view, G_GNUC_UNUSED const struct app *app,
                 struct canvas canvas)
{
    canvas_notice(canvas, "This view is not built yet.");
}
static bool act(G_GNUC_UNUSED struct view *view, G_GNUC_UNUSED struct app *app,
                G_GNUC_UNUSED enum action action)
{
    return false;
}
static const struct hint *hints(G_GNUC_UNUSED const struct view *view)
{
    static const struct hint none[] = {{0}};
    return none;
}
static void save(G_GNUC_UNUSED const struct view *view, G_GNUC_UNUSED GKeyFile *state)
{
}
static void restore(G_GNUC_UNUSED struct view *view, G_GNUC_UNUSED struct app *app,
                    G_GNUC_UNUSED GKeyFile *state)
{
}
static void clear(G_GNUC_UNUSED struct view *view)
{
}

const struct view_ops overview_view = {
    .name = "Overview",
    .shown_by = ACTION_OVERVIEW,
    .state_size = sizeof(struct view),
    .request = request,
    .draw = draw,
    .act = act,
    .hints = hints,
    .save = save,
    .restore = restore,
    .clear = clear,
};
