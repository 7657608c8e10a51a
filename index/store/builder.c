#include "index/store/builder.h"

struct job {
    struct sink sink;
    struct batch *batch;
    struct task *task;
    struct packer *packer; /* the decoding thread's */
    GPtrArray *drafts;
    uint64_t bytes; /* of the input that it accounts for */
    bool is_decoded;
};

struct pipeline {
    GThreadPool *decoders;
    GMutex lock;
    GCond decoded;
    GAsyncQueue *idle_packers;
    GQueue jobs; /* in file order */
};

static void pack_events(struct sink *sink, const struct batch *batch,
                        const struct event_block *block)
{
    struct job *job = (struct job *)sink;
    g_ptr_array_add(job->drafts, packer_pack(job->packer, batch, block));
}

static struct job *job_new(void)
{
    struct job *job = g_new0(struct job, 1);
    job->sink.events = pack_events;
    job->batch = batch_new(&job->sink);
    job->drafts = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free);
    return job;
}

static void job_free(struct job *job)
{
    if (job->task)
        job->task->free(job->task);
    g_ptr_array_unref(job->drafts);
    batch_free(job->batch);
    g_free(job);
}

static struct packer *take_packer(struct pipeline *pipeline)
{
    struct packer *packer = g_async_queue_try_pop(pipeline->idle_packers);
    return packer ? packer : packer_new();
}

static void decode(gpointer job_pointer, gpointer pipeline_pointer)
{
    struct job *job = job_pointer;
    struct pipeline *pipeline = pipeline_pointer;
    job->packer = take_packer(pipeline);
    job->task->decode(job->task, job->batch);
    if (!job->task->finish) {
        job->task->free(job->task);
        job->task = NULL;
    }
    g_async_queue_push(pipeline->idle_packers, g_steal_pointer(&job->packer));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pipeline->lock);
    job->is_decoded = true;
    g_cond_signal(&pipeline->decoded);
}

static enum step start_job(struct pipeline *pipeline, struct input *input, GError **error)
{
    struct job *job = job_new();
    uint64_t offset = input_offset(input);
    enum step step = input_step(input, job->batch, &job->task, error);
    job->bytes = MAX(input_offset(input), offset) - offset;
    job->is_decoded = !job->task;
    g_queue_push_tail(&pipeline->jobs, job);
    if (job->task)
        g_thread_pool_push(pipeline->decoders, job, NULL);
    return step;
}

/* Writes the job's batch, and those that the ordered part of its task goes on to make. */
static bool write_job(struct pipeline *pipeline, struct job *job, struct writer *writer,
                      GError **error)
{
    for (;;) {
        job->packer = take_packer(pipeline);
        bool has_more = job->task && job->task->finish(job->task, job->batch);
        g_async_queue_push(pipeline->idle_packers, g_steal_pointer(&job->packer));
        if (!writer_add(writer, job->batch, job->drafts, error))
            return false;
        if (!has_more)
            return true;
        g_ptr_array_set_size(job->drafts, 0);
        batch_free(job->batch);
        job->batch = batch_new(&job->sink);
    }
}

static bool finish_job(struct pipeline *pipeline, struct writer *writer, struct progress *progress,
                       GError **error)
{
    struct job *job = g_queue_pop_head(&pipeline->jobs);
    g_mutex_lock(&pipeline->lock);
    while (!job->is_decoded)
        g_cond_wait(&pipeline->decoded, &pipeline->lock);
    g_mutex_unlock(&pipeline->lock);
    bool is_written = write_job(pipeline, job, writer, error);
    uint64_t bytes = job->bytes;
    job_free(job);
    return is_written && progress_advance(progress, bytes, error);
}

bool build_index(struct input *input, struct catalog *catalog, struct writer *writer,
                 struct progress *progress, GError **error)
{
    unsigned threads = worker_count();
    struct pipeline pipeline = {.idle_packers =
                                    g_async_queue_new_full((GDestroyNotify)packer_free)};
    pipeline.decoders = g_thread_pool_new(decode, &pipeline, (int)threads, true, NULL);
    enum step step = STEP_MORE;
    while (step == STEP_MORE || (step == STEP_DONE && pipeline.jobs.length > 0)) {
        if (step == STEP_MORE && pipeline.jobs.length < threads + 2) {
            step = start_job(&pipeline, input, error);
            g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
            catalog->format = input_format(input);
        } else if (!finish_job(&pipeline, writer, progress, error)) {
            step = STEP_FAILED;
        }
    }
    g_thread_pool_free(pipeline.decoders, true, true);
    g_queue_clear_full(&pipeline.jobs, (GDestroyNotify)job_free);
    g_async_queue_unref(pipeline.idle_packers);
    g_mutex_clear(&pipeline.lock);
    g_cond_clear(&pipeline.decoded);
    return step == STEP_DONE;
}
