#include "viewer/screen/views/memory.h"

#include "viewer/screen/app.h"
#include "viewer/screen/views/memory/objects.h"
#include "viewer/screen/views/memory/sampled.h"

/* It hands everything to the part that suits the traces. */
struct memory_view {
    struct view view;
    struct view *objects, *sampled;
    bool follows_objects;
};

static struct view *part_new(const struct view_ops *ops)
{
    struct view *part = g_malloc0(ops->state_size);
    part->ops = ops;
    return part;
}

static bool has_objects(const struct snapshot *snapshot)
{
    for (unsigned i = 0; i < snapshot->types->len; i++)
        if (((const struct event_type *)snapshot->types->pdata[i])->meaning->role ==
            ROLE_ALLOCATION)
            return true;
    return false;
}

static struct view *choose_part(struct view *view, const struct app *app)
{
    struct memory_view *memory = (struct memory_view *)view;
    if (!memory->objects) {
        memory->objects = part_new(&object_memory_view);
        memory->sampled = part_new(&sampled_memory_view);
    }
    memory->follows_objects = has_objects(app->snapshot);
    return memory->follows_objects ? memory->objects : memory->sampled;
}

/* NULL until the view has been used. */
static const struct view *current_part(const struct view *view)
{
    const struct memory_view *memory = (const struct memory_view *)view;
    return memory->follows_objects ? memory->objects : memory->sampled;
}

static void request(struct view *view, struct app *app)
{
    struct view *part = choose_part(view, app);
    part->ops->request(part, app);
}

static void draw(struct view *view, const struct app *app, struct canvas canvas)
{
    struct view *part = choose_part(view, app);
    part->ops->draw(part, app, canvas);
}

static bool act(struct view *view, struct app *app, enum action action)
{
    struct view *part = choose_part(view, app);
    return part->ops->act(part, app, action);
}

static const struct hint *hints(const struct view *view)
{
    static const struct hint none[] = {{0}};
    const struct view *part = current_part(view);
    return part ? part->ops->hints(part) : none;
}

static void save(const struct view *view, GKeyFile *state)
{
    const struct view *part = current_part(view);
    if (part)
        part->ops->save(part, state);
}

/* To both, since the trace may not have been read far enough to tell which it needs. */
static void restore(struct view *view, struct app *app, GKeyFile *state)
{
    struct memory_view *memory = (struct memory_view *)view;
    choose_part(view, app);
    memory->objects->ops->restore(memory->objects, app, state);
    memory->sampled->ops->restore(memory->sampled, app, state);
}

static bool tabulate(const struct tabulation *table, GError **error)
{
    const struct view_ops *part =
        has_objects(table->snapshot) ? &object_memory_view : &sampled_memory_view;
    return part->tabulate(table, error);
}

static void part_free(struct view *part)
{
    part->ops->clear(part);
    g_free(part);
}

static void clear(struct view *view)
{
    struct memory_view *memory = (struct memory_view *)view;
    g_clear_pointer(&memory->objects, part_free);
    g_clear_pointer(&memory->sampled, part_free);
}

static const struct setting settings[] = {{"list", SETTING_CHOICE, sampled_list_choice},
                                          {"group", SETTING_TEXT, NULL},
                                          {"jvm", SETTING_NUMBER, NULL},
                                          {"row", SETTING_NUMBER, NULL},
                                          {"run", SETTING_NUMBER, NULL},
                                          {"tab", SETTING_NUMBER, NULL},
                                          {"table", SETTING_NUMBER, NULL},
                                          {"key", SETTING_NUMBER, NULL},
                                          {"name", SETTING_NUMBER, NULL},
                                          {"bar", SETTING_NUMBER, NULL},
                                          {"object", SETTING_NUMBER, NULL},
                                          {0}};

const struct view_ops memory_view = {
    .name = "Memory",
    .shown_by = ACTION_MEMORY,
    .state_size = sizeof(struct memory_view),
    .request = request,
    .draw = draw,
    .act = act,
    .hints = hints,
    .settings = settings,
    .save = save,
    .restore = restore,
    .clear = clear,
    .tabulate = tabulate,
};
