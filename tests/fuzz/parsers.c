#include "parser/format.h"
#include "tests/fuzz/targets.h"

#include <fcntl.h>
#include <unistd.h>

static const struct constant *constant_at(const struct batch *batch, uint64_t id)
{
    return &g_array_index(batch->constants, struct constant, id);
}

/* A value that names a constant names one below `bound`, and text is never taken for a record. */
static void check_value(const struct batch *batch, const struct field *field, uint64_t value,
                        uint64_t bound)
{
    if (!field_is_constant(field) || value == 0)
        return;
    g_assert_cmpuint(value, <, bound);
    g_assert_cmpint(constant_at(batch, value)->layout == CONSTANT_TEXT, ==,
                    field->kind == FIELD_TEXT);
}

static void check_block(struct sink *sink, const struct batch *batch,
                        const struct event_block *block)
{
    (void)sink;
    const struct layout *layout = batch->layouts->pdata[block->layout];
    g_assert_cmpint(layout->shape, ==, SHAPE_EVENT);
    for (uint32_t row = 0; row < block->rows; row++) {
        int64_t ts = (int64_t)event_block_column(block, COLUMN_TS)[row];
        int64_t dur = (int64_t)event_block_column(block, COLUMN_DUR)[row];
        g_assert_true(ts >= TS_LEAST && ts <= TS_GREATEST);
        g_assert_true(dur >= -DUR_GREATEST && dur <= DUR_GREATEST);
        for (unsigned i = 0; i < layout->field_count; i++)
            check_value(batch, &layout->fields[i],
                        event_block_column(block, layout->fields[i].column)[row],
                        batch->constants->len);
    }
}

static void check_constant(const struct batch *batch, uint32_t id)
{
    const struct constant *constant = constant_at(batch, id);
    if (constant->layout == CONSTANT_TEXT) {
        g_assert_cmpuint(constant->offset + constant->length, <=, batch->text->len);
        return;
    }
    g_assert_cmpuint(constant->layout, <, batch->layouts->len);
    g_assert_cmpuint(constant->offset + constant->length, <=, batch->words->len);
    const struct layout *layout = batch->layouts->pdata[constant->layout];
    bool is_array = layout->shape == SHAPE_ARRAY;
    g_assert_true(is_array || constant->length == layout->field_count);
    for (uint32_t i = 0; i < constant->length; i++)
        check_value(batch, &layout->fields[is_array ? 0 : i],
                    g_array_index(batch->words, uint64_t, constant->offset + i), id);
}

static void check_and_free(struct batch *batch)
{
    for (uint32_t id = 1; id < batch->constants->len; id++)
        check_constant(batch, id);
    batch_free(batch);
}

static enum step read_batch(struct reader *reader)
{
    struct sink sink = {.events = check_block};
    struct batch *batch = batch_new(&sink);
    struct task *task = NULL;
    g_autoptr(GError) error = NULL;
    enum step step = reader->format->step(reader, batch, &task, &error);
    g_assert_cmpint(step == STEP_FAILED, ==, error != NULL);
    if (task) {
        task->decode(task, batch);
        while (task->finish && task->finish(task, batch)) {
            check_and_free(batch);
            batch = batch_new(&sink);
        }
        task->free(task);
    }
    check_and_free(batch);
    return step;
}

bool fuzz_parser(const struct fuzz_target *target, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    g_autoptr(Source) source =
        source_new_file(path, descriptor, (uint64_t)lseek(descriptor, 0, SEEK_END));
    struct reader *reader = reader_open(source, NULL) ?: reader_search(source, NULL);
    if (!reader) {
        g_assert_nonnull(reader_refusal(source));
        return false;
    }
    bool is_of_format = strcmp(reader->format->name, target->format) == 0;
    while (is_of_format && read_batch(reader) == STEP_MORE)
        continue;
    reader_close(reader);
    return is_of_format;
}
