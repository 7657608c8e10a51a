#include "parser/format.h"

#include "parser/jfr/reader.h"

static const struct format *const formats[] = {&jfr_format};

struct reader *reader_open(struct source *source, const struct type_mask *mask)
{
    size_t length = source_extend(source, PROBE_BYTES);
    g_autofree uint8_t *head = source_load(source, 0, length);
    for (size_t i = 0; head && i < G_N_ELEMENTS(formats); i++) {
        if (!formats[i]->probe(head, length))
            continue;
        struct reader *reader = g_malloc0(formats[i]->reader_size);
        *reader = (struct reader){.format = formats[i], .source = source_ref(source), .mask = mask};
        return reader;
    }
    return NULL;
}

void reader_close(struct reader *reader)
{
    reader->format->close(reader);
    source_unref(reader->source);
    g_free(reader);
}

const char *reader_refusal(struct source *source)
{
    if (source->stream_error)
        return source->stream_error->message;
    if (source_extend(source, 1) == 0)
        return "the file is empty; a JVM writes its recording when it stops or on `jcmd PID "
               "JFR.dump`";
    return "not a trace that tine knows: a JFR recording starts with \"FLR\"";
}
