#include "parser/format.h"

#include "parser/aos/reader.h"
#include "parser/foreign.h"
#include "parser/gctrace/reader.h"
#include "parser/hotspot_log/reader.h"
#include "parser/jfr/reader.h"
#include "parser/jfr_legacy/reader.h"
#include "parser/tuningfork/reader.h"

static const struct format *const formats[] = {&jfr_legacy_format,  &jfr_format,
                                               &tuningfork_format,  &gctrace_format,
                                               &hotspot_log_format, &aos_format};

static struct reader *reader_new(const struct format *format, struct source *source,
                                 const struct type_mask *mask)
{
    struct reader *reader = g_malloc0(format->reader_size);
    *reader = (struct reader){.format = format, .source = source_ref(source), .mask = mask};
    return reader;
}

struct reader *reader_open(struct source *source, const struct type_mask *mask)
{
    size_t length = source_extend(source, PROBE_BYTES);
    g_autofree uint8_t *head = source_load(source, 0, length);
    for (size_t i = 0; head && i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->probe && formats[i]->probe(head, length))
            return reader_new(formats[i], source, mask);
    return NULL;
}

struct reader *reader_hand_over(struct reader *reader)
{
    if (reader->format != &jfr_format && reader->format != &jfr_legacy_format)
        return reader;
    const struct format *format = jfr_format_at(reader->source, reader->offset);
    if (!format || format == reader->format)
        return reader;
    struct reader *next = reader_new(format, reader->source, reader->mask);
    next->offset = reader->offset;
    reader_close(reader);
    return next;
}

struct reader *reader_search(struct source *source, const struct type_mask *mask)
{
    /* A heap dump holds the text of logs, and would take long to search. */
    if (foreign_is_binary(source))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->search && formats[i]->search(source))
            return reader_new(formats[i], source, mask);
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
    if (is_elephant_tracks(source))
        return "this is an Elephant Tracks trace, which tine does not read; for object lifetimes "
               "it takes the output of Jikes RVM's GCTrace collector";
    const char *likeness = foreign_refusal(source);
    if (likeness)
        return likeness;
    return "not a trace that tine knows: a JFR recording starts with \"FLR\", and a HotSpot log "
           "has lines with 'Safepoint \"', 'Total time for which application threads were "
           "stopped', 'GC(N) Pause', '[GC' or rows of safepoint statistics. For those, start JDK 9 "
           "or later with -Xlog:safepoint,gc, and JDK 8 or earlier with "
           "-XX:+PrintGCApplicationStoppedTime -XX:+PrintSafepointStatistics -XX:+PrintGCDetails. "
           "Jikes RVM's TuningFork feeds, GCTrace output and AOS files are read too";
}
