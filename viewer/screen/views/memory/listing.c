#include "viewer/screen/views/memory/listing.h"

#include "index/memory/growth.h"
#include "index/memory/old_objects.h"
#include "viewer/output/safe_text.h"
#include "viewer/screen/views/memory/history.h"

enum {
    MOST_FRAMES = 64
};

void listing_add(struct listing *listing, const char *const *cells, const double *numbers,
                 struct lead lead)
{
    page_add_row(&listing->page, cells, numbers);
    g_array_append_val(listing->leads, lead);
}

void append_line(GString *out, const char *label, const char *text)
{
    append_safe_text(g_string_append(out, label), text, strlen(text));
    g_string_append_c(out, '\n');
}

void append_named_stack(GString *out, const struct frame_book *book, struct named_stack stack)
{
    for (uint32_t depth = 0; depth < MIN(stack.depth, MOST_FRAMES); depth++) {
        const struct named_frame *frame =
            frame_book_at(book, stack.sites[stack.depth - 1 - depth].frame);
        append_line(out, frame->origin == FRAME_OF_APPLICATION ? "* " : "  ", frame->name);
    }
    if (stack.depth > MOST_FRAMES)
        g_string_append_printf(out, "  and %u more\n", stack.depth - MOST_FRAMES);
}

struct spelling spell_sparkline(const double *values)
{
    struct spelling line = {""};
    double most = 1;
    for (unsigned i = 0; i < SPARKLINE_WIDTH; i++)
        most = fmax(most, values[i]);
    for (unsigned i = 0; i < SPARKLINE_WIDTH; i++)
        g_strlcat(line.text, values[i] == 0 ? "·" : level_glyph(values[i] / most),
                  sizeof line.text);
    return line;
}

static struct spelling spell_course(const struct level *level)
{
    double values[SPARKLINE_WIDTH];
    for (unsigned i = 0; i < SPARKLINE_WIDTH; i++)
        values[i] = NAN;
    for (unsigned column = 0; column < level->axis.columns; column++) {
        double *value = &values[column * SPARKLINE_WIDTH / level->axis.columns];
        *value = fmax(*value, level->cells[column].greatest);
    }
    return spell_sparkline(values);
}

static struct spelling spell_change(const struct level *level)
{
    double change = level->last.value - level->first.value;
    if (!(fabs(change) > 0))
        return spell("-");
    return spell("%c%s", change > 0 ? '+' : '-', spell_level(level, fabs(change)).text);
}

static char *describe_level(const struct level *level)
{
    GString *out = g_string_new(NULL);
    struct growth growth = growth_of(level, 0);
    append_line(out, "", level->name);
    g_string_append_printf(out, "%s readings of %s\n", spell_count((int64_t)level->readings).text,
                           level->type);
    if (growth.is_steady)
        g_string_append_printf(out,
                               "Its low points rose steadily for the last %s, by %s a minute.\n",
                               spell_span(growth_span(&growth)).text,
                               spell_level(level, growth_per_minute(&growth)).text);
    return g_string_free(out, false);
}

/* The categories that changed most come first. */
static int by_change(const void *left, const void *right)
{
    const struct level *first = *(struct level *const *)left;
    const struct level *second = *(struct level *const *)right;
    if (first->kind != second->kind)
        return first->kind < second->kind ? -1 : 1;
    double lead = fmax(fabs(first->last.value - first->first.value), 0) -
                  fmax(fabs(second->last.value - second->first.value), 0);
    return (lead < 0) - (lead > 0);
}

static void list_footprint(const struct listing_maker *maker)
{
    static const struct grid_column columns[] = {
        {"Level", FIT_LEFT, 0}, {"First", FIT_RIGHT, 0},  {"Last", FIT_RIGHT, 0},
        {"Peak", FIT_RIGHT, 0}, {"Change", FIT_RIGHT, 0}, {"Over time", FIT_LEFT, 0}};
    struct job *job = maker->job;
    struct span span = focus_span(&job->focus, job->snapshot);
    g_autoptr(GPtrArray) levels =
        levels_read(job->snapshot, maker->question->jvm_id,
                    &(struct axis){span.from, span.to, GROWTH_COLUMNS}, &job->progress);
    g_ptr_array_sort(levels, by_change);
    PAGE_SET_COLUMNS(&maker->listing->page, columns);
    maker->listing->page.caption =
        g_strdup(levels_find(levels, LEVEL_TRACKED)
                     ? "NMT figures are committed bytes. The chart shows the chosen row."
                     : "For native memory, record JDK 20+ with -XX:NativeMemoryTracking=summary.");
    for (unsigned i = 0; i < levels->len; i++) {
        const struct level *level = levels->pdata[i];
        if (level->greatest > 0)
            listing_add(maker->listing,
                        (const char *[]){level->name, spell_level(level, level->first.value).text,
                                         spell_level(level, level->last.value).text,
                                         spell_level(level, level->greatest).text,
                                         spell_change(level).text, spell_course(level).text},
                        (double[]){level->first.value, level->last.value, level->greatest,
                                   level->last.value - level->first.value},
                        (struct lead){.type = g_strdup(level->type),
                                      .term = g_strdup(level->term),
                                      .details = describe_level(level)});
    }
}

enum sample_kind listing_samples(enum listing_kind kind)
{
    return kind == LISTING_OLD      ? SAMPLE_OLD_OBJECT
           : kind == LISTING_LIVE   ? SAMPLE_LIVE
           : kind == LISTING_MALLOC ? SAMPLE_MALLOC
                                    : SAMPLE_ALLOC;
}

bool listing_exists(const struct snapshot *snapshot, uint32_t jvm_id, enum listing_kind kind)
{
    if (kind == LISTING_FOOTPRINT)
        return levels_exist(snapshot, jvm_id);
    return main_sample_type(snapshot, jvm_id, listing_samples(kind)) != NULL;
}

static void lead_clear(struct lead *lead)
{
    g_free(lead->group);
    g_free(lead->type);
    g_free(lead->term);
    g_free(lead->details);
}

struct listing listing_compute(struct job *job, const struct listing_question *question)
{
    struct listing listing = {.leads = g_array_new(false, false, sizeof(struct lead))};
    const struct listing_maker maker = {job, question, &listing};
    g_array_set_clear_func(listing.leads, (GDestroyNotify)lead_clear);
    if (!listing_exists(job->snapshot, question->jvm_id, question->kind))
        listing.remedy = question->kind == LISTING_FOOTPRINT
                             ? "Record with -XX:StartFlightRecording, or log with -Xlog:gc."
                             : sample_kinds[listing_samples(question->kind)].remedy;
    else if (question->kind == LISTING_FOOTPRINT)
        list_footprint(&maker);
    else if (question->kind == LISTING_OLD)
        list_old_objects(&maker);
    else
        list_usage(&maker);
    return listing;
}

void listing_clear(struct listing *listing)
{
    page_clear(&listing->page);
    g_clear_pointer(&listing->leads, g_array_unref);
}
