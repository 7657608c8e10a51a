#include "index/findings/wording.h"
#include "viewer/screen/chrome.h"
#include "viewer/screen/overlays/stacks/browser.h"
#include "viewer/screen/overlays/stacks/report.h"
#include "viewer/screen/widgets/grid.h"

enum {
    LEAST_LIST_ROWS = 3
};

static void draw_title(const struct browser *browser, const struct stacks_job *job,
                       struct canvas line)
{
    g_autoptr(GString) title = g_string_new("Last seen");
    if (browser->dumps)
        g_string_printf(title, "Thread dump %u of %u", browser->dump + 1, browser->dumps->len);
    g_string_append_printf(title, " at %s: %s",
                           spell_time(&job->job.time_style, job->place.ts, 3).text,
                           spell_amount(job->set->thread_count, "thread").text);
    if (browser->dumps && job->job.snapshot->jvms->len > 1)
        g_string_append_printf(title, " of JVM %u", job->place.jvm_id);
    if (browser->search && *browser->search)
        g_string_append_printf(title, "; %u of %u stacks have \"%s\"", browser->shown->len,
                               job->set->groups->len, browser->search);
    canvas_rule(line, 0, title->str);
}

static void draw_totals(const struct stack_set *set, struct canvas line)
{
    int left = 1;
    if (set->deadlock_count > 0)
        left = canvas_printf(line, 0, left, ROLE_ERROR, "%s  ",
                             spell_amount(set->deadlock_count, "deadlock").text);
    for (enum state state = STATE_COUNT - 1; state > STATE_EVENT; state--)
        if (set->state_counts[state] > 0)
            left = canvas_printf(line, 0, left, state_role(state), "%s %s %s  ", state_glyph(state),
                                 spell_count(set->state_counts[state]).text, state_name(state));
}

/* Virtual threads seldom have a name. */
static const char *name_of(const struct thread_sighting *sighting)
{
    return *sighting->name ? sighting->name : "(unnamed)";
}

static void add_cells(GPtrArray *cells, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(cells, g_strdup(texts[i]));
}

static struct spelling spell_ages(const struct stack_group *group)
{
    if (group->greatest_age == 0)
        return spell_age(0);
    return spell("%s%s", group->least_age < group->greatest_age ? "≤ " : "",
                 spell_span(group->greatest_age).text);
}

static void add_group_row(const struct browser *browser, int64_t row, GPtrArray *cells)
{
    const struct stack_group *group = browser->shown->pdata[row];
    const char *top =
        group->lines->len > 0 ? g_array_index(group->lines, struct stack_line, 0).text : "";
    struct spelling waiters = group->waiters > 0 ? spell_count(group->waiters) : spell("%s", "");
    struct spelling middle = browser->dumps ? waiters : spell_ages(group);
    struct spelling count = spell_count(group->sightings->len);
    const char *texts[] = {count.text, group_state_name(group), middle.text,
                           name_of(&g_array_index(group->sightings, struct thread_sighting, 0)),
                           group->site ? group->site : top};
    add_cells(cells, texts, G_N_ELEMENTS(texts));
}

static void add_thread_row(const struct browser *browser, int64_t row, GPtrArray *cells)
{
    const struct thread_sighting *sighting =
        &g_array_index(browser_group(browser)->sightings, struct thread_sighting, row);
    const struct dump_thread *thread = sighting->dumped;
    struct spelling figure = spell_age(sighting->age);
    if (browser->dumps)
        figure = thread->cpu >= 0 ? spell_span(thread->cpu) : (struct spelling){""};
    const char *texts[] = {name_of(sighting), figure.text,
                           browser->dumps ? thread->status : sighting->source,
                           thread && thread->holder ? thread->holder->name : ""};
    add_cells(cells, texts, G_N_ELEMENTS(texts));
}

static void draw_list(struct browser *browser, struct canvas canvas)
{
    const struct grid_column of_groups[] = {{"Count", FIT_RIGHT, 0},
                                            {"State", FIT_LEFT, 0},
                                            {browser->dumps ? "Holds up" : "Age", FIT_RIGHT, 0},
                                            {"Thread", FIT_KEEP_BOTH, 0},
                                            {"In", FIT_KEEP_END, 0}};
    const struct grid_column of_threads[] = {{"Thread", FIT_KEEP_BOTH, 0},
                                             {browser->dumps ? "CPU" : "Seen", FIT_RIGHT, 0},
                                             {browser->dumps ? "State" : "By", FIT_LEFT, 0},
                                             {"Waits for", FIT_KEEP_BOTH, 0}};
    bool is_in_group = browser->is_in_group;
    struct list *list = is_in_group ? &browser->threads : &browser->groups;
    int64_t count = is_in_group ? browser_group(browser)->sightings->len : browser->shown->len;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    browser->list_height = canvas.height - 1;
    list_fit(list, count, browser->list_height);
    unsigned rows = (unsigned)MIN(count - list->top, browser->list_height);
    for (unsigned row = 0; row < rows; row++)
        (is_in_group ? add_thread_row : add_group_row)(browser, list->top + row, cells);
    struct grid grid = {is_in_group ? of_threads : of_groups,
                        is_in_group ? G_N_ELEMENTS(of_threads) : G_N_ELEMENTS(of_groups),
                        (char **)cells->pdata,
                        rows,
                        (int)(list->row - list->top),
                        -1};
    grid_draw(&grid, canvas, &(unsigned){0});
}

static void draw_stack(struct browser *browser, const struct app *app, struct canvas canvas)
{
    const struct stack_group *group = browser_group(browser);
    const struct thread_sighting *sighting = browser_sighting(browser);
    g_autoptr(GArray) lines = report_stack(group, sighting, &app->time_style);
    g_autoptr(GString) title = g_string_new(browser->is_in_stack ? "> " : "");
    g_string_append(title, name_of(sighting));
    if (group->sightings->len > 1)
        g_string_append_printf(title, ", and %s more with this stack",
                               spell_count(group->sightings->len - 1).text);
    struct canvas rule = canvas_take_top(&canvas, 1);
    canvas_rule(rule, 0, title->str);
    browser->stack_height = canvas.height;
    browser->stack_positions = MAX((int)lines->len - canvas.height, 0) + 1;
    list_fit(&browser->stack, browser->stack_positions, 1);
    for (int row = 0; row < canvas.height && browser->stack.row + row < lines->len; row++) {
        const struct report_line *line =
            &g_array_index(lines, struct report_line, browser->stack.row + row);
        canvas_cell(canvas, row, 1, canvas.width - 1, line->role, line->text, FIT_KEEP_BOTH);
    }
    if (browser->stack.row < browser->stack_positions - 1)
        canvas_text(canvas_take_right(&rule, 10), 0, 0, ROLE_ACCENT, " ↓ more ");
}

const struct hint *browser_hints(const struct overlay *overlay)
{
    static const struct hint of_dumps[] = {
        {ACTION_HOLDER, "holder", NULL}, {ACTION_OPEN, "drill in", NULL},
        {ACTION_DETAILS, "stack", NULL}, {ACTION_NEXT_ITEM, "dump", ",/."},
        {ACTION_FILTER, "find", NULL},   {ACTION_COPY, "copy", "y/Y"},
        {ACTION_BACK, "back", NULL},     {0}};
    static const struct hint of_moments[] = {{ACTION_OPEN, "drill in", NULL},
                                             {ACTION_DETAILS, "stack", NULL},
                                             {ACTION_NEXT_ITEM, "time", ",/."},
                                             {ACTION_FILTER, "find", NULL},
                                             {ACTION_COPY, "copy", "y/Y"},
                                             {ACTION_BACK, "back", NULL},
                                             {0}};
    const struct browser *browser = (const struct browser *)overlay;
    const struct thread_sighting *sighting = browser_sighting(browser);
    bool has_holder = sighting && sighting->dumped && sighting->dumped->holder;
    return browser->dumps ? of_dumps + !has_holder : of_moments;
}

static const char *why_empty(const struct browser *browser, const struct stacks_job *job)
{
    if (job->set->groups->len > 0)
        return with_keys("No stack or thread has this text. {filter} changes it.");
    if (browser->dumps)
        return "This dump has none of the chosen threads.";
    return with_keys("No thread of the selection had been seen by this moment; {next-item} and "
                     "{right} go to a later one. Stacks come from samples, waits and thread dumps, "
                     "which -XX:StartFlightRecording=settings=profile records.");
}

void browser_draw(struct overlay *overlay, const struct app *app, struct canvas screen)
{
    struct browser *browser = (struct browser *)overlay;
    const struct stacks_job *job = (const struct stacks_job *)browser->slot.answer;
    struct canvas canvas = app->body;
    canvas_clear(canvas);
    chrome_draw_hints(app, screen, browser_hints(overlay));
    if (!job) {
        canvas_notice(canvas, "Gathering the stacks.");
        return;
    }
    draw_title(browser, job, canvas_take_top(&canvas, 1));
    draw_totals(job->set, canvas_take_top(&canvas, 1));
    if (browser->shown->len == 0) {
        canvas_notice(canvas, why_empty(browser, job));
        return;
    }
    unsigned rows =
        browser->is_in_group ? browser_group(browser)->sightings->len : browser->shown->len;
    int room = browser->is_in_stack ? LEAST_LIST_ROWS : canvas.height * 2 / 5;
    draw_list(browser, canvas_take_top(&canvas, (int)MIN(rows, (unsigned)room) + 1));
    draw_stack(browser, app, canvas);
}
