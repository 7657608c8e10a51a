/* Damaged recordings never crash or hang the reader, and what is whole in them is kept. */
#include "index/model/attribute.h"
#include "index/model/column.h"
#include "index/model/describe.h"
#include "tests/support/invention.h"
#include "tests/support/traces.h"
#include "tests/support/transcript.h"

enum {
    HEADER_BYTES = 68,
    SIZE_AT = 8,
    METADATA_OFFSET_AT = 24,
    MAGIC_BYTES = 4,
    ROWS_READ = 50 /* of a column of numbers; every constant is read */
};

static const char *const recordings[] = {"tests/fixtures/chunks.jfr", "tests/fixtures/types.jfr",
                                         "sample/orders.jfr"};

static GByteArray *load(const char *name)
{
    return g_bytes_unref_to_array(test_read_file(test_source_path(name)));
}

static size_t header_number(const uint8_t *chunk, size_t offset)
{
    uint64_t number;
    memcpy(&number, chunk + offset, sizeof number);
    return GUINT64_FROM_BE(number);
}

static struct test_trace *try_bytes(const uint8_t *bytes, size_t length, GError **error)
{
    return test_trace_try((const char *[]){test_write_file("damaged.jfr", bytes, length), NULL},
                          &(struct workspace_options){.no_cache = true}, error);
}

static void describe_column(struct constants *constants, const struct block_ref *ref,
                            const struct field *field)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(ColumnView) view = column_open(ref, ref->block, field->column);
    uint32_t count = view.dictionary_size ? view.dictionary_size : MIN(ref->block->rows, ROWS_READ);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = view.dictionary_size ? column_entry(&view, i) : column_get(&view, i);
        describe_value(constants, (struct value){field, bits}, g_string_truncate(text, 0));
        if (field->column == COLUMN_THREAD)
            g_assert_cmpuint(constants_feedlet(constants, bits), <=, ref->trace->feedlets->len);
        struct record frames;
        if (field->column == COLUMN_STACK && stack_frames(constants, bits, &frames))
            for (struct frame frame; stack_next_frame(constants, &frames, &frame);)
                describe_method(constants, frame.method, true, text);
    }
}

static void describe_everything(const struct snapshot *snapshot)
{
    g_autoptr(Constants) constants = constants_new(snapshot);
    uint64_t rows = 0;
    for (unsigned i = 0; i < snapshot->block_count; i++) {
        const struct block_ref *ref = &snapshot->blocks[i];
        for (unsigned place = 0; place < ref->layout->field_count; place++)
            describe_column(constants, ref, &ref->layout->fields[place]);
        g_array_unref(attribute_names(snapshot, ref->type, 2));
        rows += ref->block->rows;
    }
    g_assert_cmpuint(rows, ==, snapshot->event_count);
}

static void mutate_at(GRand *random, GByteArray *file, size_t offset)
{
    uint8_t *at = file->data + offset;
    size_t length = 1 + g_rand_int(random) % 12;
    length = MIN(length, file->len - offset);
    switch (g_rand_int(random) % 8) {
    case 0:
        memset(at, 0xff, length);
        break;
    case 1:
        memset(at, 0, length);
        break;
    case 2:
        memmove(at, file->data + g_rand_int(random) % (file->len - length + 1), length);
        break;
    case 3:
        *at = (uint8_t)g_rand_int(random);
        break;
    default:
        *at ^= (uint8_t)(1 << g_rand_int(random) % 8);
    }
}

/* Changing a digit of a type id keeps the metadata readable, but gives a field another type. */
static void mutate_digit(GRand *random, GByteArray *file, size_t offset)
{
    while (offset + 1 < file->len && !g_ascii_isdigit(file->data[offset]))
        offset++;
    file->data[offset] = (uint8_t)('0' + g_rand_int(random) % 10);
}

static void mutate_and_read(GByteArray *file, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    size_t metadata = header_number(file->data, METADATA_OFFSET_AT);
    uint32_t aim = g_rand_int(random) % 6;
    for (uint32_t left = 1U << g_rand_int(random) % (aim == 0 ? 2 : 6); left > 0; left--) {
        if (aim == 0)
            mutate_at(random, file, g_rand_int(random) % HEADER_BYTES);
        else if (aim <= 2)
            mutate_digit(random, file, metadata + g_rand_int(random) % (file->len - metadata));
        else
            mutate_at(random, file, g_rand_int(random) % (aim == 3 ? file->len : metadata));
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TestTrace) trace = try_bytes(file->data, file->len, &error);
    if (trace)
        describe_everything(trace->snapshot);
    else
        g_assert_nonnull(strstr(error->message, "damaged.jfr: "));
}

static void mutate_fixture(uint32_t seed)
{
    g_autoptr(GByteArray) file = load(recordings[seed % G_N_ELEMENTS(recordings)]);
    mutate_and_read(file, seed);
}

static void mutate_invention(uint32_t seed)
{
    g_autoptr(Invention) invention = invention_new(seed);
    invent_chunk(invention, invent_plan(invention, PLAIN_CHUNK.start_ts),
                 (struct event_plan){.type_count = 2, .event_count = 80, .most_fields = 6});
    mutate_and_read(invention->file, seed);
}

static void mutated_fixtures(void)
{
    test_each_seed(120, mutate_fixture);
}

static void mutated_inventions(void)
{
    test_each_seed(200, mutate_invention);
}

static void assert_one_loss(const struct snapshot *snapshot, size_t start, size_t length)
{
    g_autofree char *pattern =
        g_strdup_printf("*/damaged.jfr: byte %zu: *; %zu bytes could not be read", start, length);
    g_assert_cmpuint(snapshot->damage->len, ==, 1);
    g_assert_true(g_pattern_match_simple(pattern, snapshot->damage->pdata[0]));
}

static void assert_same_events(const struct snapshot *snapshot, const uint8_t *bytes, size_t length)
{
    g_autoptr(TestTrace) whole = try_bytes(bytes, length, NULL);
    g_autoptr(GPtrArray) expected = transcribe(whole->snapshot);
    g_autoptr(GPtrArray) actual = transcribe(snapshot);
    g_assert_cmpuint(whole->snapshot->damage->len, ==, 0);
    g_assert_cmpuint(expected->len, >, 0);
    assert_same_lines(actual, expected);
}

static size_t read_varint(const uint8_t **at)
{
    size_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        number |= (size_t)(**at & 0x7f) << shift;
        if (*(*at)++ < 0x80)
            return number;
    }
}

/* Returns where the record ends, and gives its type. */
static size_t read_record(const uint8_t *chunk, size_t offset, size_t *type)
{
    const uint8_t *at = chunk + offset;
    size_t size = read_varint(&at);
    *type = read_varint(&at);
    return offset + size;
}

static size_t first_metadata_end(const uint8_t *chunk)
{
    size_t end = HEADER_BYTES;
    for (size_t type = 1; type != 0;)
        end = read_record(chunk, end, &type);
    return end;
}

/* Every record of an event that is whole in the first `length` bytes. */
static uint64_t count_whole_events(const uint8_t *file, size_t length)
{
    uint64_t count = 0;
    for (size_t start = 0; start < length; start += header_number(file + start, SIZE_AT)) {
        size_t type;
        for (size_t end = HEADER_BYTES; end < header_number(file + start, SIZE_AT);) {
            end = read_record(file + start, end, &type);
            count += type > 1 && start + end <= length;
        }
    }
    return count;
}

static void assert_salvaged(const struct snapshot *snapshot, const uint8_t *file, size_t start,
                            size_t length)
{
    g_autofree char *pattern =
        g_strdup_printf("*/damaged.jfr: byte %zu: the file is cut short*were kept*", start);
    g_assert_true(g_pattern_match_simple(pattern, snapshot->damage->pdata[0]));
    g_assert_cmpuint(snapshot->event_count, ==, count_whole_events(file, length));
    describe_everything(snapshot);
}

/* HotSpot leaves copies of a chunk's header inside it, which must not be taken for chunks. */
static void cut_fixture(uint32_t seed)
{
    g_autoptr(GByteArray) file = load(recordings[seed % G_N_ELEMENTS(recordings)]);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    size_t length = MAGIC_BYTES + g_rand_int(random) % (file->len - MAGIC_BYTES);
    size_t whole = 0;
    unsigned chunk_count = 0;
    for (; whole + header_number(file->data + whole, SIZE_AT) < length; chunk_count++)
        whole += header_number(file->data + whole, SIZE_AT);
    if (seed % 4 == 0 || whole + header_number(file->data + whole, SIZE_AT) == length)
        length = whole + MAGIC_BYTES + g_rand_int(random) % HEADER_BYTES;
    g_autoptr(TestTrace) trace = try_bytes(file->data, length, NULL);
    if (trace->snapshot->traces[0].chunks->len > chunk_count) {
        assert_salvaged(trace->snapshot, file->data, whole, length);
        return;
    }
    g_assert_cmpuint(length - whole, <, first_metadata_end(file->data + whole));
    assert_one_loss(trace->snapshot, whole, length - whole);
    if (whole > 0)
        assert_same_events(trace->snapshot, file->data, whole);
    else
        g_assert_cmpuint(trace->snapshot->event_count, ==, 0);
}

static void cut_files_keep_their_complete_chunks(void)
{
    test_each_seed(36, cut_fixture);
}

/* As async-profiler leaves a chunk until it ends it: only the metadata says what the events are. */
static void an_unfinished_chunk_is_salvaged(void)
{
    g_autoptr(GByteArray) file = load("sample/orders.jfr");
    uint64_t count = count_whole_events(file->data, file->len);
    memset(file->data + SIZE_AT, 0, 3 * sizeof(uint64_t));
    file->data[SIZE_AT + 4] = 0x40;
    g_autoptr(TestTrace) trace = try_bytes(file->data, file->len, NULL);
    g_assert_cmpuint(trace->snapshot->event_count, ==, count);
    g_assert_nonnull(strstr(trace->snapshot->damage->pdata[0], "never finished"));
}

static void chunks_after_a_damaged_one_are_kept(void)
{
    g_autoptr(GByteArray) file = load(recordings[0]);
    size_t second = header_number(file->data, SIZE_AT);
    size_t size = header_number(file->data + second, SIZE_AT);
    memset(file->data + second, 0, HEADER_BYTES);
    g_autoptr(TestTrace) trace = try_bytes(file->data, file->len, NULL);
    assert_one_loss(trace->snapshot, second, size);
    g_byte_array_remove_range(file, (unsigned)second, (unsigned)size);
    assert_same_events(trace->snapshot, file->data, file->len);
}

/* As after `kill -9` in the middle of a flush: the header is that of an earlier flush. */
static void a_killed_recording_is_not_damaged(void)
{
    g_autoptr(GByteArray) file = load("sample/orders.jfr");
    const uint8_t *copy = memmem(file->data + 1, file->len - 1, "FLR", MAGIC_BYTES);
    memcpy(file->data, copy, HEADER_BYTES);
    g_autoptr(TestTrace) trace = try_bytes(file->data, file->len, NULL);
    g_assert_cmpuint(trace->snapshot->damage->len, ==, 0);
    assert_same_events(trace->snapshot, file->data, header_number(file->data, SIZE_AT));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/jfr/damage/mutated-fixtures", mutated_fixtures);
    g_test_add_func("/jfr/damage/mutated-inventions", mutated_inventions);
    g_test_add_func("/jfr/damage/cut-files", cut_files_keep_their_complete_chunks);
    g_test_add_func("/jfr/damage/unfinished", an_unfinished_chunk_is_salvaged);
    g_test_add_func("/jfr/damage/middle-chunk", chunks_after_a_damaged_one_are_kept);
    g_test_add_func("/jfr/damage/killed", a_killed_recording_is_not_damaged);
    return g_test_run();
}
