#include "parser/jfr/provenance.h"

struct pending_event {
    struct batch *batch;
    const struct layout *layout;
    const struct event_block *block;
    uint32_t row;
};

static uint64_t *cell_of(const struct pending_event *event, const struct field *field)
{
    return &event_block_column(event->block, field->column)[event->row];
}

static int64_t number_of(const struct pending_event *event, const char *name)
{
    const struct field *field = layout_field(event->layout, name);
    return field && field->kind <= FIELD_UNSIGNED ? (int64_t)*cell_of(event, field) : 0;
}

static char *text_of(const struct pending_event *event, const char *name)
{
    const struct field *field = layout_field(event->layout, name);
    if (!field || field->kind != FIELD_TEXT)
        return NULL;
    return batch_copy_text(event->batch, *cell_of(event, field));
}

/* The "17.0.1+12" and "linux-amd64" of "... VM (25.0) for linux-amd64 JRE (17.0.1+12), built..." */
static char *text_between(const char *text, const char *before, const char *after)
{
    const char *start = text ? strstr(text, before) : NULL;
    const char *end = start ? strstr(start + strlen(before), after) : NULL;
    return end ? g_strndup(start + strlen(before), (size_t)(end - start) - strlen(before)) : NULL;
}

void jfr_note_jvm(struct batch *batch, const struct event_block *block, uint32_t row,
                  bool is_producer)
{
    const struct pending_event *event =
        &(struct pending_event){batch, batch->layouts->pdata[block->layout], block, row};
    struct chunk_header *chunk = &batch->chunk;
    g_autofree char *banner = chunk->jvm.version ? NULL : text_of(event, "jvmVersion");
    if (!banner)
        return;
    g_autofree char *name = text_of(event, "jvmName");
    g_autofree char *platform = text_between(banner, " for ", " JRE");
    int64_t start = number_of(event, "jvmStartTime");
    chunk->jvm.start_ts = start > 0 && start < TS_GREATEST / 1000000 ? start * 1000000 : 0;
    chunk->jvm.pid = number_of(event, "pid");
    /* Zulu 8 puts its own name first: "JRE (Zulu 8.90.0.19) (1.8.0_472-b08), built". */
    chunk->jvm.version = text_between(banner, ") (", "), built");
    if (!chunk->jvm.version)
        chunk->jvm.version = text_between(banner, "JRE (", ")");
    if (!chunk->jvm.version)
        chunk->jvm.version = g_strdup(banner);
    if (is_producer && name)
        chunk->producer = g_strjoin(" ", name, chunk->jvm.version, platform, NULL);
}

void jfr_note_setting(struct jfr_decoder *decoder, const struct jfr_type *type, uint32_t row)
{
    const struct jfr_metadata *metadata = decoder->chunk->metadata;
    struct pending_event event = {decoder->batch, jfr_layout(metadata, type),
                                  &decoder->batch->blocks[type->index], row};
    const struct jfr_type *subject = jfr_type_by_id(metadata, (uint64_t)number_of(&event, "id"));
    *cell_of(&event, &event.layout->fields[event.layout->field_count - 1]) =
        subject ? jfr_type_name(decoder, subject) : 0;
    if (!metadata->profiler || event.batch->chunk.producer)
        return;
    g_autofree char *name = text_of(&event, "name");
    g_autofree char *value = text_of(&event, "value");
    if (g_strcmp0(name, "version") == 0)
        event.batch->chunk.producer = g_strjoin(" ", metadata->profiler, value, NULL);
}

void jfr_name_producer(const struct jfr_metadata *metadata, struct batch *batch)
{
    if (!batch->chunk.producer)
        batch->chunk.producer = g_strdup(metadata->profiler);
    batch->chunk.is_from_agent = metadata->profiler != NULL;
}
