#include "viewer/screen/views/safepoints/card.h"

#include "index/pauses/sightings.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/views/safepoints/phases.h"

enum {
    NAME_WIDTH = 19,
    SPAN_WIDTH = 10
};

/* Below this time to safepoint, no thread is worth suspecting. */
#define SLOW_TO_STOP INT64_C(1000000)

struct card_line {
    enum role role;
    char *text;
    const struct phase_look *look; /* NULL unless it has a bar... */
    int64_t start, dur;            /* ...for this part of the pause */
};

G_GNUC_PRINTF(3, 4)
static struct card_line *add_line(GArray *lines, enum role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct card_line line = {.role = role, .text = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(lines, line);
    return &g_array_index(lines, struct card_line, lines->len - 1);
}

static void add_phase(GArray *lines, enum figure phase, struct spelling span, int64_t start,
                      int64_t dur)
{
    struct card_line *line =
        add_line(lines, ROLE_TEXT, "%-*s%*s%s", NAME_WIDTH, phase_looks[phase].name,
                 MAX(SPAN_WIDTH - text_width(span.text), 0), "", span.text);
    line->look = &phase_looks[phase];
    line->start = start;
    line->dur = dur;
}

static void add_phases(GArray *lines, const struct pause *pause)
{
    int64_t start = 0;
    for (unsigned phase = FIRST_PHASE; phase <= LAST_PHASE; phase++) {
        int64_t dur = MAX(pause->figures[phase], 0);
        if (pause->figures[phase] != FIGURE_NONE)
            add_phase(lines, phase, spell_pause_figure(pause, phase), start, dur);
        start = saturating_add(start, dur);
    }
    int64_t rest = pause_total(pause) - start;
    if (start > 0 && rest > 0 && (pause->figures[FIGURE_VMOP] == FIGURE_NONE || rest > start / 100))
        add_phase(lines, FIGURE_TOTAL, spell_span(rest), start, rest);
}

/* Only a running thread can be late, and sightings have the likeliest first. */
static void add_culprits(GArray *lines, const struct details_job *details)
{
    if (details->pause.late_threads)
        add_line(lines, ROLE_WARNING, "Late: %s", details->pause.late_threads);
    if (details->sightings->len == 0)
        return;
    const struct sighting *first = &g_array_index(details->sightings, struct sighting, 0);
    bool was_slow = details->pause.figures[FIGURE_TTSP] >= SLOW_TO_STOP;
    if (first->frame && (first->is_late || (was_slow && first->state == STATE_RUNNING)))
        add_line(lines, ROLE_TEXT, "Last seen %s: %s at %s", state_name(first->state),
                 first->thread, first->application_frame ? first->application_frame : first->frame);
}

static void add_collection(GArray *lines, const struct pause *gc)
{
    const int64_t *figures = gc->figures;
    g_autoptr(GString) text = g_string_new(pause_name_or_blank(gc->name));
    if (gc->cause)
        g_string_append_printf(text, " (%s)", gc->cause);
    g_string_append_printf(text, "  %s", spell_pause_figure(gc, FIGURE_TOTAL).text);
    if (figures[FIGURE_HEAP_BEFORE] != FIGURE_NONE && figures[FIGURE_HEAP_AFTER] != FIGURE_NONE)
        g_string_append_printf(text, "  %s → %s",
                               spell_bytes((double)figures[FIGURE_HEAP_BEFORE]).text,
                               spell_bytes((double)figures[FIGURE_HEAP_AFTER]).text);
    add_line(lines, ROLE_HEAP, "GC: %s", text->str);
}

struct fact {
    enum figure figure;
    const char *name;
};

static void add_facts(GArray *lines, const struct pause *pause, const struct fact *facts)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const struct fact *fact = facts; fact->name; fact++) {
        int64_t value = pause->figures[fact->figure];
        if (value != FIGURE_NONE)
            g_string_append_printf(text, "%s%s %s", text->len > 0 ? "   " : "", fact->name,
                                   (fact->figure < FIGURE_THREADS
                                        ? spell_pause_figure(pause, fact->figure)
                                        : spell_count(value))
                                       .text);
    }
    if (text->len > 0)
        add_line(lines, ROLE_DIM, "%s", text->str);
}

static void line_clear(struct card_line *line)
{
    g_free(line->text);
}

/* The most telling are first, since a small screen cuts off the last. */
static GArray *list_lines(const struct details_job *details, const struct time_style *style)
{
    static const struct fact counts[] = {{FIGURE_THREADS, "threads"},
                                         {FIGURE_RUNNING, "running"},
                                         {FIGURE_WAIT_TO_BLOCK, "waited for"},
                                         {FIGURE_PAGE_TRAPS, "page traps"},
                                         {0}};
    static const struct fact spans[] = {
        {FIGURE_SPIN, "spin"}, {FIGURE_BLOCK, "block"}, {FIGURE_SINCE_LAST, "since the last"}, {0}};
    const struct pause *pause = &details->pause;
    GArray *lines = g_array_new(false, false, sizeof(struct card_line));
    g_array_set_clear_func(lines, (GDestroyNotify)line_clear);
    add_line(lines, ROLE_STRONG, "%s  %s  at %s%s", pause_name_or_blank(pause->name),
             spell_pause_figure(pause, FIGURE_TOTAL).text,
             pause->is_time_approximate ? "about " : "", spell_date_time(style, pause->ts, 3).text);
    add_phases(lines, pause);
    add_culprits(lines, details);
    if (details->kind == PAUSE_GC)
        add_collection(lines, pause);
    for (unsigned i = 0; details->gc_pauses && i < details->gc_pauses->len; i++)
        add_collection(lines, &g_array_index(details->gc_pauses, struct pause, i));
    add_facts(lines, pause, counts);
    add_facts(lines, pause, spans);
    return lines;
}

static void draw_phase(const struct card_line *line, int64_t total, struct canvas row)
{
    double scale = row.width / (double)MAX(total, 1);
    double left = MIN((double)line->start * scale, row.width - 1);
    int width = (int)lround(MIN((double)line->dur * scale, row.width));
    canvas_repeat(row, 0, (int)left, MAX(width, 1), line->look->role,
                  width > 0 ? line->look->glyph : "▏");
}

void pause_card_draw(const struct details_job *details, const struct time_style *style,
                     struct canvas canvas)
{
    g_autoptr(GArray) lines = list_lines(details, style);
    canvas_take_left(&canvas, 1);
    canvas_take_right(&canvas, 1);
    for (unsigned i = 0; i < lines->len; i++) {
        const struct card_line *line = &g_array_index(lines, struct card_line, i);
        struct canvas row = canvas_take_top(&canvas, 1);
        canvas_cell(row, 0, 0, row.width, line->role, line->text, FIT_LEFT);
        canvas_take_left(&row, NAME_WIDTH + SPAN_WIDTH + 2);
        if (line->look)
            draw_phase(line, pause_total(&details->pause), row);
    }
}

char *pause_card_text(const struct details_job *details, const struct time_style *style)
{
    g_autoptr(GArray) lines = list_lines(details, style);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < lines->len; i++) {
        const char *line = g_array_index(lines, struct card_line, i).text;
        append_safe_text(text, line, strlen(line));
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}
