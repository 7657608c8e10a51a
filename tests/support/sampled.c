#include "tests/support/sampled.h"

#include "tests/support/recorder.h"
#include "tests/support/traces.h"

#include <string.h>

static const char type_marks[] = "~^#";
static const char *const type_names[] = {"Interpreted", "Inlined", "Native", "JIT compiled"};

struct sampler {
    struct recorder *recorder;
    unsigned thread, class, method, frame_type, stack, event;
    GHashTable *thread_keys;
    uint64_t last_key;
};

static unsigned declare_named(struct recorder *recorder, const char *name, const char *field)
{
    unsigned type = recorder_declare(recorder, name, ROLE_VALUE);
    recorder_add_field(recorder, type, field, TYPE_STRING, 0);
    return type;
}

static void declare(struct sampler *sampler)
{
    struct recorder *recorder = sampler->recorder;
    sampler->thread = declare_named(recorder, "java.lang.Thread", "javaName");
    recorder_add_field(recorder, sampler->thread, "javaThreadId", TYPE_LONG, 0);
    sampler->class = declare_named(recorder, "java.lang.Class", "name");
    sampler->frame_type = declare_named(recorder, "jdk.types.FrameType", "description");
    g_array_index(recorder->types, struct declared_type, sampler->frame_type).role = ROLE_SIMPLE;
    sampler->method = declare_named(recorder, "jdk.types.Method", "name");
    recorder_add_field(recorder, sampler->method, "type", sampler->class, TRAIT_POOLED);
    unsigned frame = recorder_declare(recorder, "jdk.types.StackFrame", ROLE_VALUE);
    recorder_add_field(recorder, frame, "method", sampler->method, TRAIT_POOLED);
    recorder_add_field(recorder, frame, "lineNumber", TYPE_INT, 0);
    recorder_add_field(recorder, frame, "type", sampler->frame_type, TRAIT_POOLED);
    sampler->stack = recorder_declare(recorder, "jdk.types.StackTrace", ROLE_VALUE);
    recorder_add_field(recorder, sampler->stack, "truncated", TYPE_BOOLEAN, 0);
    recorder_add_field(recorder, sampler->stack, "frames", frame, TRAIT_ARRAY);
    sampler->event = recorder_declare(recorder, "jdk.ExecutionSample", ROLE_EVENT);
    recorder_add_field(recorder, sampler->event, "startTime", TYPE_LONG, TRAIT_MOMENT);
    recorder_add_field(recorder, sampler->event, "sampledThread", sampler->thread, TRAIT_POOLED);
    recorder_add_field(recorder, sampler->event, "stackTrace", sampler->stack, TRAIT_POOLED);
}

static uint64_t end_entry(struct sampler *sampler, unsigned type)
{
    recorder_end_entry(sampler->recorder, type, ++sampler->last_key);
    return sampler->last_key;
}

static uint64_t put_thread(struct sampler *sampler, const char *name)
{
    if (!g_hash_table_contains(sampler->thread_keys, name)) {
        recorder_put_text(sampler->recorder, name);
        recorder_put_number(sampler->recorder, sampler->last_key, 8);
        g_hash_table_insert(sampler->thread_keys, (gpointer)name,
                            GSIZE_TO_POINTER(end_entry(sampler, sampler->thread)));
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(sampler->thread_keys, name));
}

struct frame_keys {
    uint64_t method, line, type;
};

/* Cuts up `word`. */
static struct frame_keys put_frame(struct sampler *sampler, char *word)
{
    const char *mark = strchr(type_marks, *word);
    char *colon = strrchr(word, ':');
    char *dot = strrchr(word, '.');
    *colon = *dot = '\0';
    recorder_put_text(sampler->recorder, g_strdelimit(word + (mark != NULL), ".", '/'));
    uint64_t class = end_entry(sampler, sampler->class);
    recorder_put_text(sampler->recorder, dot + 1);
    recorder_put_number(sampler->recorder, class, 8);
    return (struct frame_keys){end_entry(sampler, sampler->method),
                               g_ascii_strtoull(colon + 1, NULL, 10),
                               mark ? (uint64_t)(mark - type_marks) + 1 : G_N_ELEMENTS(type_names)};
}

static uint64_t put_stack(struct sampler *sampler, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    bool is_truncated = g_strcmp0(words[0], "...") == 0;
    unsigned depth = g_strv_length(words) - is_truncated;
    g_autofree struct frame_keys *frames = g_new(struct frame_keys, depth + 1);
    for (unsigned i = 0; i < depth; i++)
        frames[i] = put_frame(sampler, words[is_truncated + depth - 1 - i]);
    recorder_put_fixed(sampler->recorder, is_truncated, 1);
    recorder_put_number(sampler->recorder, depth, 4);
    for (unsigned i = 0; i < depth; i++) {
        recorder_put_number(sampler->recorder, frames[i].method, 8);
        recorder_put_number(sampler->recorder, frames[i].line, 4);
        recorder_put_number(sampler->recorder, frames[i].type, 8);
    }
    return end_entry(sampler, sampler->stack);
}

const char *write_samples(const GArray *samples)
{
    struct chunk_plan plan = PLAIN_CHUNK;
    plan.start_ts = SAMPLED_START;
    plan.duration = SAMPLED_SECONDS * plan.ticks_per_second;
    g_autoptr(GHashTable) thread_keys = g_hash_table_new(g_str_hash, g_str_equal);
    struct sampler sampler = {.recorder = recorder_new(plan, 0), .thread_keys = thread_keys};
    declare(&sampler);
    for (size_t i = 0; i < G_N_ELEMENTS(type_names); i++) {
        recorder_put_text(sampler.recorder, type_names[i]);
        end_entry(&sampler, sampler.frame_type);
    }
    for (unsigned i = 0; i < samples->len; i++) {
        const struct spelled_sample *sample = &g_array_index(samples, struct spelled_sample, i);
        uint64_t thread = put_thread(&sampler, sample->thread);
        uint64_t stack = put_stack(&sampler, sample->stack);
        recorder_put_number(sampler.recorder, (uint64_t)sample->offset, 8);
        recorder_put_number(sampler.recorder, thread, 8);
        recorder_put_number(sampler.recorder, stack, 8);
        recorder_end_event(sampler.recorder, sampler.event);
    }
    g_autoptr(GByteArray) file = g_byte_array_new();
    recorder_finish(sampler.recorder, file);
    return test_write_file("samples.jfr", file->data, file->len);
}
