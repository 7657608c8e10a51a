#include "viewer/screen/views/memory/objects.h"

#include "index/findings/wording.h"
#include "viewer/screen/app.h"
#include "viewer/screen/views/memory/chart.h"
#include "viewer/screen/views/memory/sheets.h"
#include "viewer/screen/widgets/list.h"

#include <inttypes.h>

struct objects_view {
    struct view view;
    struct slot heap, chart, sheet;
    struct sheet_address address;
    enum sheet_kind tab; /* from which that was reached */
    struct list list;
    unsigned run;
};

/* Each of the three slots fills in its own part. */
struct memory_job {
    struct job job;
    struct heap *heap; /* NULL if the traces have no objects */
    unsigned run, run_count;
    struct heap_chart chart;
    struct sheet sheet;
};

struct memory_layout {
    struct canvas caption, chart, sheet;
};

static struct memory_layout lay_out(struct canvas body)
{
    struct memory_layout layout = {.caption = canvas_take_top(&body, 1)};
    layout.chart = canvas_take_top(&body, CLAMP(body.height * 2 / 5, 4, 18));
    layout.sheet = body;
    return layout;
}

static const struct memory_job *answer_of(const struct slot *slot)
{
    return (const struct memory_job *)slot->answer;
}

static struct heap *heap_of(const struct objects_view *memory)
{
    return memory->heap.answer ? answer_of(&memory->heap)->heap : NULL;
}

static void load_heap(struct job *base)
{
    struct memory_job *job = (struct memory_job *)base;
    g_autoptr(GPtrArray) runs = heap_runs(base->snapshot);
    job->run_count = runs->len;
    if (runs->len > 0) {
        job->run %= runs->len;
        job->heap =
            heap_load(base->snapshot, runs->pdata[job->run], &base->selection, &base->progress);
    }
}

static void compute_chart(struct job *base)
{
    struct memory_job *job = (struct memory_job *)base;
    job->chart = heap_chart_compute(job->heap, job->chart.axis);
}

static void compute_sheet(struct job *base)
{
    struct memory_job *job = (struct memory_job *)base;
    struct span range = {base->selection.from, base->selection.to};
    job->sheet =
        sheet_compute(job->heap, job->sheet.address, range, base->focus.cursor, &base->progress);
}

static void job_clear(struct job *base)
{
    struct memory_job *job = (struct memory_job *)base;
    g_clear_pointer(&job->heap, heap_unref);
    g_free(job->chart.levels);
    sheet_clear(&job->sheet);
}

static void ask(struct objects_view *memory, struct slot *slot, struct app *app,
                const struct job_ops *ops)
{
    struct memory_job *job = g_new0(struct memory_job, 1);
    job->heap = slot == &memory->heap ? NULL : heap_ref(heap_of(memory));
    job->run = memory->run;
    job->chart.axis = chart_axis(app);
    job->sheet.address = memory->address;
    slot_ask(slot, app, &job->job, ops);
}

static void request(struct view *view, struct app *app)
{
    static const struct job_ops heap_ops = {.run = load_heap, .clear = job_clear};
    static const struct job_ops chart_ops = {.run = compute_chart, .clear = job_clear};
    static const struct job_ops sheet_ops = {.run = compute_sheet, .clear = job_clear};
    struct objects_view *memory = (struct objects_view *)view;
    const struct sheet_address *at = &memory->address;
    /* Deaths come late, so a part of the trace would show lifetimes that are wrong. */
    if (!app->indexer && slot_is_stale_at_any_range(&memory->heap, app, "%u", memory->run))
        ask(memory, &memory->heap, app, &heap_ops);
    if (memory->heap.pending || !heap_of(memory))
        return;
    if (slot_is_stale(&memory->chart, app, "%u %d", memory->run, app->body.width))
        ask(memory, &memory->chart, app, &chart_ops);
    if (slot_is_stale(&memory->sheet, app, "%u %d %d %u %u %" PRIu64 " %" PRId64, memory->run,
                      at->kind, at->key, at->name, at->bar, at->id,
                      at->kind == SHEET_REFERENCES ? app->focus.cursor : 0))
        ask(memory, &memory->sheet, app, &sheet_ops);
}

static void draw_caption(const struct memory_job *job, struct canvas line)
{
    const struct heap *heap = job->heap;
    int64_t resolution = heap_resolution(heap);
    int left = 0;
    if (job->run_count > 1)
        left = canvas_printf(line, 0, 0, ROLE_TEXT, "Run %u of %u (%s next). ", job->run + 1,
                             job->run_count, with_keys("{next-jvm}"));
    if (resolution == NEVER) {
        canvas_text(line, 0, left, ROLE_WARNING,
                    "No lifetimes: too few exact points. Record with -X:gc:traceRate=4096.");
        return;
    }
    left = canvas_printf(line, 0, left, ROLE_TEXT, "Resolution %s. ",
                         spell_bytes((double)resolution).text);
    if (heap->unknown_fates > 0)
        left = canvas_printf(line, 0, left, ROLE_WARNING, "%s unknown (as live). ",
                             spell_amount(heap->unknown_fates, "fate").text);
    canvas_text(line, 0, left, ROLE_DIM, "RVM 3.1.2+: lower bounds");
}

/* NULL until it is the one that was asked for. */
static const struct sheet *shown_sheet(const struct objects_view *memory)
{
    const struct memory_job *job = answer_of(&memory->sheet);
    const struct sheet_address *wanted = &memory->address;
    const struct sheet_address *has = job ? &job->sheet.address : NULL;
    bool is_it = has && has->kind == wanted->kind && has->key == wanted->key &&
                 has->name == wanted->name && has->bar == wanted->bar && has->id == wanted->id;
    return is_it ? &job->sheet : NULL;
}

static void draw(struct view *view, const struct app *app, struct canvas canvas)
{
    static const char *const tabs[SHEET_TABS] = {"Types", "Sites", "Long-lived sites", "Survival",
                                                 "Old-to-young"};
    struct objects_view *memory = (struct objects_view *)view;
    struct memory_layout layout = lay_out(canvas);
    if (!heap_of(memory)) {
        canvas_notice(canvas,
                      memory->heap.answer ? "The trace has no objects." : "Reading the trace.");
        return;
    }
    draw_caption(answer_of(&memory->heap), layout.caption);
    if (memory->chart.answer)
        heap_chart_draw(&answer_of(&memory->chart)->chart, layout.chart, app->focus.cursor,
                        &app->time_style);
    page_draw_tabs(tabs, SHEET_TABS, memory->tab, canvas_take_top(&layout.sheet, 1));
    if (shown_sheet(memory))
        page_draw(&shown_sheet(memory)->page, &memory->list, layout.sheet,
                  memory->address.kind == SHEET_REFERENCES
                      ? with_keys("No references at the cursor; {left} and {right} move it. Stacks "
                                  "and static fields are not traced.")
                      : "Nothing in this selection.");
}

static void go_to(struct objects_view *memory, struct sheet_address address)
{
    memory->address = address;
    memory->list = (struct list){0};
}

/* Moves the cursor to the end of the object's life, unless it is within that already. */
static void visit_object(const struct heap *heap, struct app *app, uint64_t id)
{
    uint32_t index = heap_find(heap, id);
    if (index == NO_OBJECT)
        return;
    const struct object *object = &heap->objects[index];
    int64_t last = object->died > object->born ? object->died
                   : object->died == NEVER     ? heap->end - 1
                                               : object_collected(heap, object) - 1;
    if (app->focus.cursor <= object->born || app->focus.cursor > last)
        focus_move_cursor(&app->focus, app->snapshot, last);
}

static void open_row(struct objects_view *memory, struct app *app, const struct sheet *sheet)
{
    struct sheet_address link = g_array_index(sheet->links, struct sheet_address, memory->list.row);
    app_remember(app);
    if (link.kind == SHEET_REFERENCES && sheet->address.kind != SHEET_REFERENCES)
        visit_object(heap_of(memory), app, link.id);
    go_to(memory, link);
}

static bool act_on_sheet(struct objects_view *memory, struct app *app, enum action action)
{
    const struct sheet *sheet = shown_sheet(memory);
    int height = lay_out(app->body).sheet.height - PAGE_HEADINGS;
    if (!sheet || sheet->links->len == 0)
        return false;
    list_fit(&memory->list, sheet->links->len, height);
    if (action == ACTION_OPEN)
        open_row(memory, app, sheet);
    else if (action == ACTION_COPY)
        page_copy_row(&sheet->page, app, memory->list.row);
    else
        return list_act(&memory->list, action, sheet->links->len, height);
    return true;
}

static bool act(struct view *view, struct app *app, enum action action)
{
    struct objects_view *memory = (struct objects_view *)view;
    if (!heap_of(memory))
        return false;
    unsigned runs = answer_of(&memory->heap)->run_count;
    if (action == ACTION_NEXT_PANE || action == ACTION_PREVIOUS_PANE) {
        memory->tab =
            (memory->tab + (action == ACTION_NEXT_PANE ? 1 : SHEET_TABS - 1)) % SHEET_TABS;
    } else if (runs > 1 && action == ACTION_NEXT_JVM) {
        memory->run = (memory->run + 1) % runs;
    } else {
        return chart_move_cursor(app, action) || act_on_sheet(memory, app, action);
    }
    go_to(memory, (struct sheet_address){.kind = memory->tab});
    return true;
}

static const struct hint *hints(const struct view *view)
{
    static const struct hint usual[] = {{ACTION_NEXT_PANE, "pane", "[/]"},
                                        {ACTION_OPEN, "drill in", NULL},
                                        {ACTION_BACK, "back", NULL},
                                        {ACTION_LEFT, "cursor", "h/l"},
                                        {ACTION_ZOOM_IN, "zoom", "w/s"},
                                        {ACTION_FILTER, "filter", NULL},
                                        {0}};
    static const struct hint empty[] = {{ACTION_REPORTS, "reports", NULL}, {0}};
    return heap_of((const struct objects_view *)view) ? usual : empty;
}

static void save(const struct view *view, GKeyFile *state)
{
    const struct objects_view *memory = (const struct objects_view *)view;
    g_key_file_set_uint64(state, VIEW_STATE, "run", memory->run);
    g_key_file_set_uint64(state, VIEW_STATE, "tab", memory->tab);
    g_key_file_set_uint64(state, VIEW_STATE, "table", memory->address.kind);
    g_key_file_set_uint64(state, VIEW_STATE, "key", memory->address.key);
    g_key_file_set_uint64(state, VIEW_STATE, "name", memory->address.name);
    g_key_file_set_uint64(state, VIEW_STATE, "bar", memory->address.bar);
    g_key_file_set_uint64(state, VIEW_STATE, "object", memory->address.id);
    g_key_file_set_uint64(state, VIEW_STATE, "row", (uint64_t)memory->list.row);
}

static void restore(struct view *view, G_GNUC_UNUSED struct app *app, GKeyFile *state)
{
    struct objects_view *memory = (struct objects_view *)view;
    memory->run = (unsigned)saved_number(state, "run", INT_MAX);
    memory->tab = (enum sheet_kind)saved_number(state, "tab", SHEET_TABS);
    bool is_drilled_in = g_key_file_has_key(state, VIEW_STATE, "table", NULL);
    go_to(memory, (struct sheet_address){
                      is_drilled_in ? (enum sheet_kind)saved_number(state, "table", SHEET_KINDS)
                                    : memory->tab,
                      (enum lifetime_key)saved_number(state, "key", LIFETIMES_BY_SITE + 1),
                      (uint32_t)saved_number(state, "name", UINT32_MAX),
                      (unsigned)saved_number(state, "bar", AGE_BARS),
                      saved_number(state, "object", TS_GREATEST / sizeof(int64_t))});
    memory->list.row = (int64_t)saved_number(state, "row", INT_MAX);
}

static void clear(struct view *view)
{
    struct objects_view *memory = (struct objects_view *)view;
    slot_clear(&memory->heap);
    slot_clear(&memory->chart);
    slot_clear(&memory->sheet);
}

static bool tabulate(const struct tabulation *table, GError **error)
{
    struct objects_view memory = {0};
    restore(&memory.view, NULL, table->state);
    g_autoptr(GPtrArray) runs = heap_runs(table->snapshot);
    struct heap *heap = runs->len == 0
                            ? NULL
                            : heap_load(table->snapshot, runs->pdata[memory.run % runs->len],
                                        table->selection, table->progress);
    if (!heap)
        return fail(error, TINE_ERROR_FAILED, "the trace has no objects");
    struct span range = {table->selection->from, table->selection->to};
    struct sheet sheet = sheet_compute(
        heap, memory.address, range,
        g_key_file_get_int64(table->state, VIEW_STATE, STATE_CURSOR, NULL), table->progress);
    page_tabulate(&sheet.page, table);
    sheet_clear(&sheet);
    heap_unref(heap);
    return true;
}

const struct view_ops object_memory_view = {
    .state_size = sizeof(struct objects_view),
    .request = request,
    .draw = draw,
    .act = act,
    .hints = hints,
    .save = save,
    .restore = restore,
    .clear = clear,
    .tabulate = tabulate,
};
