/*
 * A profile as pprof's gzipped protocol buffer. The fields of a message may come in any order, so
 * each string, function and location is written just before the first sample that needs it.
 */
#include "index/export/export.h"
#include "index/text/append.h"
#include "index/text/escape.h"

#include <archive.h>
#include <archive_entry.h>

/* The numbers of the fields, from pprof's profile.proto. */
enum pprof_field {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_TIME = 9,
    PROFILE_DURATION = 10,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_COMMENT = 13,
    VALUE_TYPE_NAME = 1,
    VALUE_TYPE_UNIT = 2,
    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES = 2,
    SAMPLE_LABEL = 3,
    LABEL_KEY = 1,
    LABEL_TEXT = 2,
    MAPPING_ID = 1,
    MAPPING_FILE = 5,
    MAPPING_HAS_FUNCTIONS = 7,
    LOCATION_ID = 1,
    LOCATION_MAPPING = 2,
    LOCATION_LINE = 4,
    LINE_FUNCTION = 1,
    LINE_NUMBER = 2,
    FUNCTION_ID = 1,
    FUNCTION_NAME = 2,
    FUNCTION_FILE = 4
};

enum {
    WIRE_NUMBER = 0,
    WIRE_BYTES = 2,
    WIRE_TYPE_BITS = 3,
    ONLY_MAPPING = 1,
    BATCH_BYTES = 64 * 1024
};

/* What has been written for a frame. Its id is also that of its location and its function. */
struct written {
    bool has_location, has_function;
    uint32_t name; /* in the string table; 0 until it is there */
};

struct encoder {
    const struct export_request *request;
    GString *out;        /* not yet compressed */
    GHashTable *strings; /* to their places in the table */
    struct written *frames;
};

static void put_varint(GString *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *append_room(out, 1) = (char)(number | 0x80);
    *append_room(out, 1) = (char)number;
}

static void put_number(GString *out, enum pprof_field field, int64_t number)
{
    put_varint(out, field << WIRE_TYPE_BITS | WIRE_NUMBER);
    put_varint(out, (uint64_t)number);
}

/* Moves `content` to `out` as a field: a string, a message or packed numbers. */
static void put_bytes(GString *out, enum pprof_field field, GString *content)
{
    put_varint(out, field << WIRE_TYPE_BITS | WIRE_BYTES);
    put_varint(out, content->len);
    append_bytes(out, content->str, content->len);
    g_string_truncate(content, 0);
}

static uint32_t string_place(struct encoder *encoder, const char *text)
{
    gpointer place;
    if (g_hash_table_lookup_extended(encoder->strings, text, NULL, &place))
        return GPOINTER_TO_UINT(place);
    uint32_t count = g_hash_table_size(encoder->strings);
    g_hash_table_insert(encoder->strings, g_strdup(text), GUINT_TO_POINTER(count));
    g_autoptr(GString) safe = g_string_new(NULL);
    append_safe_text(safe, text, strlen(text));
    put_bytes(encoder->out, PROFILE_STRING, safe);
    return count;
}

static uint32_t name_place(struct encoder *encoder, uint32_t frame)
{
    if (!encoder->frames[frame].name) {
        g_autofree char *name = export_frame_name(encoder->request, frame);
        encoder->frames[frame].name = string_place(encoder, name);
    }
    return encoder->frames[frame].name;
}

/* Recordings name no source files, and pprof shows no line without one. This is Java's custom. */
static char *source_path(const struct named_frame *method)
{
    g_autofree char *class = g_strndup(method->name, method->class_length);
    class[strcspn(class, "$")] = '\0';
    bool is_java = *class && !strstr(class, ".so");
    return is_java ? g_strconcat(g_strdelimit(class, ".", '/'), ".java", NULL) : g_strdup(class);
}

static void put_function(struct encoder *encoder, uint32_t method)
{
    g_autofree char *path = source_path(profile_frame(encoder->request->profile, method));
    g_autoptr(GString) function = g_string_new(NULL);
    put_number(function, FUNCTION_ID, method);
    put_number(function, FUNCTION_NAME, name_place(encoder, method));
    put_number(function, FUNCTION_FILE, string_place(encoder, path));
    put_bytes(encoder->out, PROFILE_FUNCTION, function);
    encoder->frames[method].has_function = true;
}

static void put_location(struct encoder *encoder, uint32_t frame)
{
    const struct named_frame *named = profile_frame(encoder->request->profile, frame);
    if (!encoder->frames[named->method].has_function)
        put_function(encoder, named->method);
    g_autoptr(GString) location = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    put_number(line, LINE_FUNCTION, named->method);
    put_number(line, LINE_NUMBER, named->line);
    put_number(location, LOCATION_ID, frame);
    put_number(location, LOCATION_MAPPING, ONLY_MAPPING);
    put_bytes(location, LOCATION_LINE, line);
    put_bytes(encoder->out, PROFILE_LOCATION, location);
    encoder->frames[frame].has_location = true;
}

/* Only weights in another unit need the number of events beside them. */
static bool has_event_counts(const struct profile *profile)
{
    return sample_kinds[profile->options.kind].unit != UNIT_NONE;
}

static void put_label(struct encoder *encoder, GString *sample, const char *key, uint32_t frame)
{
    if (!frame)
        return;
    g_autoptr(GString) label = g_string_new(NULL);
    put_number(label, LABEL_KEY, string_place(encoder, key));
    put_number(label, LABEL_TEXT, name_place(encoder, frame));
    put_bytes(sample, SAMPLE_LABEL, label);
}

static void put_sample(struct encoder *encoder, const struct path *path)
{
    g_autoptr(GString) sample = g_string_new(NULL);
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (uint32_t level = path->stack.depth; level-- > 0;) {
        uint32_t frame = path->stack.sites[level].frame;
        if (!encoder->frames[frame].has_location)
            put_location(encoder, frame);
        put_varint(numbers, frame);
    }
    put_bytes(sample, SAMPLE_LOCATIONS, numbers);
    if (has_event_counts(encoder->request->profile))
        put_varint(numbers, path->count);
    put_varint(numbers, (uint64_t)whole_weight(path->weight));
    put_bytes(sample, SAMPLE_VALUES, numbers);
    put_label(encoder, sample, "thread", path->root);
    put_label(encoder, sample, "object", path->leaf);
    put_bytes(encoder->out, PROFILE_SAMPLE, sample);
}

static void put_value_type(struct encoder *encoder, enum pprof_field field, const char *name,
                           enum unit unit)
{
    const char *unit_name = unit == UNIT_NONE    ? "count"
                            : unit == UNIT_BYTES ? "bytes"
                                                 : "nanoseconds";
    g_autoptr(GString) type = g_string_new(NULL);
    put_number(type, VALUE_TYPE_NAME, string_place(encoder, name));
    put_number(type, VALUE_TYPE_UNIT, string_place(encoder, unit_name));
    put_bytes(encoder->out, field, type);
}

static void put_times(struct encoder *encoder)
{
    const struct export_request *request = encoder->request;
    int64_t from = MAX(request->selection.from, request->snapshot->start_ts);
    int64_t to = MIN(request->selection.to, request->snapshot->end_ts);
    if (from < to && request->snapshot->traces[0].clock == CLOCK_WALL) {
        put_number(encoder->out, PROFILE_TIME, from);
        put_number(encoder->out, PROFILE_DURATION, to - from);
    }
}

static void put_heading(struct encoder *encoder)
{
    const struct profile *profile = encoder->request->profile;
    const struct sample_kind_info *kind = &sample_kinds[profile->options.kind];
    string_place(encoder, ""); /* must be the first */
    put_value_type(encoder, PROFILE_SAMPLE_TYPE, kind->counted ?: "samples", UNIT_NONE);
    if (has_event_counts(profile))
        put_value_type(encoder, PROFILE_SAMPLE_TYPE, kind->name, kind->unit);
    /* pprof merges only profiles that agree in this, which keeps cpu and wall samples apart. */
    put_value_type(encoder, PROFILE_PERIOD_TYPE, kind->name, kind->unit);
    put_times(encoder);
    put_number(encoder->out, PROFILE_COMMENT, string_place(encoder, encoder->request->title));
    g_autoptr(GString) mapping = g_string_new(NULL);
    put_number(mapping, MAPPING_ID, ONLY_MAPPING);
    put_number(mapping, MAPPING_FILE, string_place(encoder, "java"));
    put_number(mapping, MAPPING_HAS_FUNCTIONS, true);
    put_bytes(encoder->out, PROFILE_MAPPING, mapping);
}

static la_ssize_t take_compressed(G_GNUC_UNUSED struct archive *gzip, void *sink, const void *bytes,
                                  size_t length)
{
    append_bytes(((struct export_sink *)sink)->text, bytes, length);
    return (la_ssize_t)length;
}

static bool open_gzip(struct archive *gzip, struct export_sink *sink)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    bool is_open =
        archive_write_add_filter_gzip(gzip) == ARCHIVE_OK &&
        archive_write_set_options(gzip, "!timestamp,compression-level=3") == ARCHIVE_OK &&
        archive_write_set_format_raw(gzip) == ARCHIVE_OK &&
        archive_write_set_bytes_per_block(gzip, 0) == ARCHIVE_OK &&
        archive_write_open(gzip, sink, NULL, take_compressed, NULL) == ARCHIVE_OK &&
        archive_write_header(gzip, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    return is_open;
}

static bool compress_profile(struct encoder *encoder, struct archive *gzip,
                             struct export_sink *sink)
{
    const GArray *paths = encoder->request->profile->paths;
    GString *out = encoder->out;
    put_heading(encoder);
    for (unsigned next = 0; (out->len > 0 || next < paths->len) && sink_offer(sink);) {
        while (next < paths->len && out->len < BATCH_BYTES)
            put_sample(encoder, &g_array_index(paths, struct path, next++));
        if (archive_write_data(gzip, out->str, out->len) < 0)
            return false;
        g_string_truncate(out, 0);
    }
    return archive_write_close(gzip) == ARCHIVE_OK;
}

static bool write_pprof(const struct export_request *request, struct export_sink *sink,
                        GError **error)
{
    profile_merge_paths(request->profile);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GHashTable) strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree struct written *frames = g_new0(struct written, request->profile->frame_count);
    struct encoder encoder = {request, out, strings, frames};
    struct archive *gzip = archive_write_new();
    bool is_written =
        (open_gzip(gzip, sink) && compress_profile(&encoder, gzip, sink)) ||
        fail(error, TINE_ERROR_FAILED, "cannot compress: %s", archive_error_string(gzip));
    archive_write_free(gzip);
    return is_written;
}

const struct export_format pprof_export = {"pprof", ".pprof .pprof.gz .pb.gz", CHOICE_KIND,
                                           .is_binary = true, .write = write_pprof};
