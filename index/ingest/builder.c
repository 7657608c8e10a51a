#include "index/ingest/builder.h"

#include "index/ingest/digest.h"
#include "index/workers.h"

enum {
    /* Jobs are queued beyond those that are being decoded, so that no thread waits for another. */
    SPARE_JOBS = 1,
    /* A small one takes less memory, and is over before a thread that waited has woken. */
    SMALL_JOBS_PER_JOB = 3
};

struct job {
    struct sink sink;
    struct batch *batch;
    struct task *task;
    struct packer *packer; /* the decoding thread's */
    GPtrArray *drafts;
    uint64_t *digests; /* NULL until the batch is whole */
    uint64_t bytes;    /* of the input that it accounts for */
    unsigned weight;   /* in small jobs */
    bool is_decoded;
};

struct builder {
    GThreadPool *decoders;
    GMutex lock;
    GCond decoded;
    GAsyncQueue *idle_packers;
    GQueue jobs;     /* in file order */
    unsigned weight; /* of those */
};

static void pack_events(struct sink *sink, const struct batch *batch,
                        const struct event_block *block)
{
    struct job *job = (struct job *)sink;
    g_ptr_array_add(job->drafts, packer_pack(job->packer, batch->layouts->pdata[block->layout],
                                             batch->constants->len, block));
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
    g_free(job->digests);
    g_free(job);
}

static struct packer *take_packer(struct builder *builder)
{
    struct packer *packer = g_async_queue_try_pop(builder->idle_packers);
    return packer ? packer : packer_new();
}

static void decode(gpointer job_pointer, gpointer builder_pointer)
{
    struct job *job = job_pointer;
    struct builder *builder = builder_pointer;
    job->packer = take_packer(builder);
    job->task->decode(job->task, job->batch);
    if (!job->task->finish) {
        job->task->free(job->task);
        job->task = NULL;
        job->digests = digest_constants(job->batch);
    }
    g_async_queue_push(builder->idle_packers, g_steal_pointer(&job->packer));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&builder->lock);
    job->is_decoded = true;
    g_cond_signal(&builder->decoded);
}

static enum step start_job(struct builder *builder, struct supply *supply, GError **error)
{
    struct job *job = job_new();
    uint64_t offset = supply->offset;
    enum step step = supply->step(supply, job->batch, &job->task, error);
    job->bytes = MAX(supply->offset, offset) - offset;
    job->is_decoded = !job->task;
    job->weight = job->task && job->task->is_small ? 1 : SMALL_JOBS_PER_JOB;
    builder->weight += job->weight;
    g_queue_push_tail(&builder->jobs, job);
    /* A container at its limit of processes gives no thread. */
    if (job->task && g_thread_pool_get_num_threads(builder->decoders) == 0)
        decode(job, builder);
    else if (job->task)
        g_thread_pool_push(builder->decoders, job, NULL);
    return step;
}

/* Writes the job's batch, and those that the ordered part of its task goes on to make. */
static bool write_job(struct builder *builder, struct job *job, struct writer *writer,
                      GError **error)
{
    for (;;) {
        job->packer = take_packer(builder);
        bool has_more = job->task && job->task->finish(job->task, job->batch);
        g_async_queue_push(builder->idle_packers, g_steal_pointer(&job->packer));
        g_autofree uint64_t *digests =
            job->digests ? g_steal_pointer(&job->digests) : digest_constants(job->batch);
        if (!writer_add(writer, job->batch, job->drafts, digests, error))
            return false;
        if (!has_more)
            return true;
        g_ptr_array_set_size(job->drafts, 0);
        uint32_t reader = job->batch->reader;
        batch_free(job->batch);
        job->batch = batch_new(&job->sink);
        job->batch->reader = reader;
    }
}

static struct job *await_job(struct builder *builder)
{
    struct job *job = g_queue_pop_head(&builder->jobs);
    builder->weight -= job->weight;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&builder->lock);
    while (!job->is_decoded)
        g_cond_wait(&builder->decoded, &builder->lock);
    return job;
}

static bool finish_job(struct builder *builder, struct writer *writer, struct progress *progress,
                       GError **error)
{
    struct job *job = await_job(builder);
    bool is_written = write_job(builder, job, writer, error);
    uint64_t bytes = job->bytes;
    job_free(job);
    return is_written && progress_advance(progress, bytes, error);
}

struct builder *builder_new(void)
{
    struct builder *builder = g_new0(struct builder, 1);
    builder->idle_packers = g_async_queue_new_full((GDestroyNotify)packer_free);
    builder->decoders = g_thread_pool_new(decode, builder, (int)worker_count(), true, NULL);
    return builder;
}

void builder_free(struct builder *builder)
{
    g_thread_pool_free(builder->decoders, true, true);
    g_async_queue_unref(builder->idle_packers);
    g_mutex_clear(&builder->lock);
    g_cond_clear(&builder->decoded);
    g_free(builder);
}

enum step builder_run(struct builder *builder, struct supply *supply, struct writer *writer,
                      uint64_t most_bytes, struct progress *progress, GError **error)
{
    unsigned most_weight = (worker_count() + SPARE_JOBS) * SMALL_JOBS_PER_JOB;
    uint64_t start = supply->offset;
    enum step step = STEP_MORE;
    while (step != STEP_FAILED) {
        if (step == STEP_MORE && builder->weight < most_weight &&
            MAX(supply->offset, start) - start < most_bytes) {
            step = start_job(builder, supply, error);
            writer_set_format(writer, supply->format);
        } else if (builder->jobs.length == 0) {
            break;
        } else if (!finish_job(builder, writer, progress, error)) {
            step = STEP_FAILED;
        }
    }
    while (builder->jobs.length > 0)
        job_free(await_job(builder));
    return step;
}
