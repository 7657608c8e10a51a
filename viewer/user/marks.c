#include "viewer/user/marks.h"

#include "index/model/describe.h"
#include "index/query/scan.h"
#include "viewer/user/document.h"

#include <inttypes.h>
#include <string.h>

#define FOLDER "marks"
#define KIND "tine-marks"
#define KEY "mark"

enum {
    MOST_TRACE_MARKS = 2000
};

/*
 * A trace is known by the moment at which it began, which stays the same as it grows. Without a
 * wall clock that tells too little, so its end and its number of events count too.
 */
static char *marks_path(const struct snapshot *snapshot, const struct trace_view *trace)
{
    g_autofree char *folder = user_folder(FOLDER);
    if (trace->clock == CLOCK_WALL)
        return g_strdup_printf("%s/%s-%" PRId64, folder, trace->format, trace->start_ts);
    uint64_t events = 0;
    for (unsigned i = 0; i < snapshot->block_count; i++)
        events += snapshot->blocks[i].trace == trace ? snapshot->blocks[i].block->rows : 0;
    return g_strdup_printf("%s/%s-%" PRId64 "-%" PRId64 "-%" PRIu64, folder,
                           trace->format ? trace->format : "empty", trace->start_ts, trace->end_ts,
                           events);
}

static GArray *read_or_begin(const char *path, GError **error)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) ? document_read(path, KIND, error)
                                                 : document_new(KIND);
}

/* "mark: TS NAME". The name is borrowed from the entry. */
static bool parse_mark(const struct document_entry *entry, struct mark *mark)
{
    if (g_strcmp0(entry->key, KEY) != 0)
        return false;
    mark->ts = g_ascii_strtoll(entry->value, &mark->name, 10);
    bool has_ts = mark->name != entry->value && mark->ts >= TS_LEAST && mark->ts <= TS_GREATEST;
    mark->name += strspn(mark->name, " \t");
    return has_ts;
}

static int compare_marks(gconstpointer left, gconstpointer right)
{
    const struct mark *one = left;
    const struct mark *other = right;
    return one->ts != other->ts ? (one->ts > other->ts) - (one->ts < other->ts)
                                : strcmp(one->name, other->name);
}

static bool load_file(const char *path, GArray *marks, GError **error)
{
    g_autoptr(GArray) document = read_or_begin(path, error);
    for (unsigned i = 0; document && i < document->len; i++) {
        struct mark mark = {0};
        if (parse_mark(document_entry(document, i), &mark)) {
            mark.name = g_strdup(mark.name);
            g_array_append_val(marks, mark);
        }
    }
    return document != NULL;
}

static void load_block(struct constants *constants, const struct block_ref *ref, GArray *marks)
{
    const struct field *label = layout_field_at(ref->layout, COLUMN_FIELDS);
    g_auto(ColumnView) times = column_open(ref, ref->block, COLUMN_TS);
    g_auto(ColumnView) labels = column_open(ref, ref->block, label ? label->column : COLUMN_TS);
    for (uint32_t row = 0; row < ref->block->rows && marks->len < MOST_TRACE_MARKS; row++) {
        GString *name = g_string_new(event_type_subject(ref->type));
        if (label && label->kind == FIELD_TEXT)
            describe_value(constants, (struct value){label, column_get(&labels, row)},
                           g_string_append(name, ": "));
        struct mark mark = {(int64_t)column_get(&times, row), g_string_free(name, false), true};
        g_array_append_val(marks, mark);
    }
}

static void load_from_traces(const struct snapshot *snapshot, GArray *marks)
{
    g_autoptr(Scan) scan = scan_new(snapshot, &SELECT_ALL);
    for (unsigned i = 0; i < snapshot->block_count && marks->len < MOST_TRACE_MARKS; i++)
        if (snapshot->blocks[i].type->meaning->is_mark)
            load_block(scan->constants, &snapshot->blocks[i], marks);
}

bool marks_load(const struct snapshot *snapshot, GArray *marks, GError **error)
{
    bool is_whole = true;
    g_array_set_size(marks, 0);
    load_from_traces(snapshot, marks);
    for (unsigned i = 0; i < snapshot->trace_count; i++) {
        g_autofree char *path = marks_path(snapshot, &snapshot->traces[i]);
        is_whole &= load_file(path, marks, is_whole ? error : NULL);
    }
    g_array_sort(marks, compare_marks);
    return is_whole;
}

/* Removes the mark from a trace's file, and adds it under `name` if it was there or `is_new`. */
static bool edit_file(const char *path, const struct mark *mark, const char *name, bool is_new,
                      GError **error)
{
    g_autofree char *folder = user_folder(FOLDER);
    g_autoptr(FolderLock) lock = folder_lock(folder, error);
    g_autoptr(GArray) document = lock ? read_or_begin(path, error) : NULL;
    if (!document)
        return false;
    unsigned length = document->len;
    struct mark saved;
    for (unsigned i = length; i-- > 0;)
        if (parse_mark(document_entry(document, i), &saved) && compare_marks(&saved, mark) == 0)
            g_array_remove_index(document, i);
    if (!is_new && document->len == length)
        return true;
    g_autofree char *line = name ? g_strdup_printf("%" PRId64 " %s", mark->ts, name) : NULL;
    if (line)
        document_add(document, KEY, line);
    return document_write(document, path, error);
}

static int64_t distance_to(const struct trace_view *trace, int64_t ts)
{
    return MAX(MAX(trace->start_ts - ts, ts - trace->end_ts), 0);
}

bool mark_add(const struct snapshot *snapshot, const struct mark *mark, GError **error)
{
    const struct trace_view *nearest = snapshot->traces;
    for (unsigned i = 1; i < snapshot->trace_count; i++)
        if (distance_to(&snapshot->traces[i], mark->ts) < distance_to(nearest, mark->ts))
            nearest = &snapshot->traces[i];
    g_autofree char *path = marks_path(snapshot, nearest);
    return edit_file(path, mark, mark->name, true, error);
}

bool mark_rename(const struct snapshot *snapshot, const struct mark *mark, const char *name,
                 GError **error)
{
    if (mark->is_in_trace)
        return fail(error, TINE_ERROR_USAGE, "This mark is an event of the trace, so it stays.");
    for (unsigned i = 0; i < snapshot->trace_count; i++) {
        g_autofree char *path = marks_path(snapshot, &snapshot->traces[i]);
        if (!edit_file(path, mark, name, false, error))
            return false;
    }
    return true;
}
