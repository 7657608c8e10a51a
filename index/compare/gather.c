#include "index/compare/gather.h"

#include "index/compare/names.h"
#include "index/model/describe.h"
#include "index/profile/samples.h"
#include "index/secrets.h"
#include "parser/id_table.h"

/* Amounts by stack, object or feedlet, in the order in which those were first seen. */
struct sums {
    struct id_table place_by_id;
    GArray *ids, *amounts;
};

/*
 * An allocation sample weighs what its thread allocated since the sample before. So a thread's
 * first can hold all that it allocated before the recording began, which no duration accounts for.
 */
struct openers {
    int64_t *first_ts; /* by feedlet */
    int64_t cap;       /* the weight of the heaviest other sample */
};

struct reading {
    const struct gathering *gathering;
    const struct snapshot *snapshot;
    const struct extent *extent;
    struct sums sums[SAMPLE_SUBJECTS];
    GPtrArray *object_names; /* as sums[SUBJECT_OBJECT] */
    struct openers openers;
};

static struct openers find_openers(const struct snapshot *snapshot, struct progress *progress)
{
    struct openers openers = {g_new(int64_t, snapshot->feedlet_count + 1), 0};
    g_autofree int64_t *weights = g_new0(int64_t, snapshot->feedlet_count + 1);
    for (uint32_t feedlet = 0; feedlet <= snapshot->feedlet_count; feedlet++)
        openers.first_ts[feedlet] = INT64_MAX;
    g_autoptr(SampleWalk) walk = sample_walk_new(snapshot, &SELECT_ALL, SAMPLE_ALLOC, progress);
    for (struct sample sample; sample_walk_next(walk, &sample);) {
        bool is_earlier = sample.ts < openers.first_ts[sample.feedlet];
        openers.cap = MAX(openers.cap, is_earlier ? weights[sample.feedlet] : sample.weight);
        if (is_earlier) {
            openers.first_ts[sample.feedlet] = sample.ts;
            weights[sample.feedlet] = sample.weight;
        }
    }
    return openers;
}

static double weigh(const struct openers *openers, const struct sample *sample)
{
    bool is_opener = openers->cap > 0 && sample->ts == openers->first_ts[sample->feedlet];
    return (double)(is_opener ? MIN(sample->weight, openers->cap) : sample->weight);
}

/* Adds the id if it is new. */
static unsigned find_place(struct sums *sums, uint64_t id)
{
    uint32_t number = id_table_get(&sums->place_by_id, id, 0);
    if (!number) {
        number = g_array_append_val(sums->ids, id)->len;
        g_array_set_size(sums->amounts, number);
        id_table_set(&sums->place_by_id, id, 0, number);
    }
    return number - 1;
}

static char *name_object(struct constants *constants, struct value object, bool show_secrets)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (object.field)
        describe_value(constants, object, text);
    if (text->len == 0)
        return NULL;
    bool is_generated;
    g_autofree char *name = stable_code_name(text->str, &is_generated);
    return show_secrets ? g_steal_pointer(&name) : secrets_mask(name);
}

static void note_sample(struct reading *reading, const struct sample *sample,
                        struct constants *constants, int sign)
{
    const struct gathering *gathering = reading->gathering;
    unsigned places[SAMPLE_SUBJECTS];
    places[SUBJECT_OBJECT] = find_place(&reading->sums[SUBJECT_OBJECT], sample->object.bits);
    if (places[SUBJECT_OBJECT] == reading->object_names->len)
        g_ptr_array_add(reading->object_names,
                        name_object(constants, sample->object, gathering->query->show_secrets));
    if (gathering->needs_lock &&
        !is_lock_class(reading->object_names->pdata[places[SUBJECT_OBJECT]]))
        return;
    places[SUBJECT_METHOD] = find_place(&reading->sums[SUBJECT_METHOD], sample->stack);
    places[SUBJECT_THREAD] = find_place(&reading->sums[SUBJECT_THREAD], sample->feedlet);
    unsigned slice = extent_slice(reading->extent, sample->ts);
    double weight = weigh(&reading->openers, sample);
    for (unsigned subject = 0; subject < SAMPLE_SUBJECTS; subject++)
        amount_note(&g_array_index(reading->sums[subject].amounts, struct amount, places[subject]),
                    slice, weight, sign);
}

static void read_piece(struct reading *reading, const struct piece *piece)
{
    const struct gathering *gathering = reading->gathering;
    g_autoptr(SampleWalk) walk = sample_walk_new(reading->snapshot, &piece->selection,
                                                 gathering->kind, gathering->query->progress);
    for (struct sample sample; sample_walk_next(walk, &sample);)
        if (gathering->threshold == 0 || sample.dur >= gathering->threshold)
            note_sample(reading, &sample, sample_walk_constants(walk), piece->sign);
}

static void enter_stacks(const struct reading *reading, enum side side)
{
    const struct sums *sums = &reading->sums[SUBJECT_METHOD];
    g_autoptr(FrameBook) book = frame_book_new();
    g_autofree struct named_stack *stacks = g_new(struct named_stack, sums->ids->len);
    if (frame_book_unpack(book, reading->snapshot, (const uint64_t *)sums->ids->data,
                          sums->ids->len, stacks, reading->gathering->query->progress))
        balance_add_stacks(reading->gathering->balances[SUBJECT_METHOD], side, book, stacks,
                           (const struct amount *)sums->amounts->data, sums->ids->len);
}

static void enter_objects(const struct reading *reading, enum side side)
{
    const GArray *amounts = reading->sums[SUBJECT_OBJECT].amounts;
    for (unsigned i = 0; i < amounts->len; i++)
        if (reading->object_names->pdata[i])
            balance_add_label(reading->gathering->balances[SUBJECT_OBJECT], side,
                              reading->object_names->pdata[i],
                              &g_array_index(amounts, struct amount, i));
}

static void enter_threads(const struct reading *reading, enum side side)
{
    const struct sums *sums = &reading->sums[SUBJECT_THREAD];
    for (unsigned i = 0; i < sums->ids->len; i++) {
        uint32_t id = (uint32_t)g_array_index(sums->ids, uint64_t, i);
        if (!id)
            continue;
        const struct feedlet *feedlet = snapshot_feedlet(reading->snapshot, id);
        const char *unnamed = feedlet->is_virtual ? "virtual threads" : "unnamed threads";
        g_autofree char *name = stable_thread_name(*feedlet->name ? feedlet->name : unnamed);
        balance_add_label(reading->gathering->balances[SUBJECT_THREAD], side, name,
                          &g_array_index(sums->amounts, struct amount, i));
    }
}

void gather_samples(const struct gathering *gathering, enum side side, const struct extent *extent)
{
    const struct comparison_query *query = gathering->query;
    g_autoptr(GPtrArray) object_names = g_ptr_array_new_with_free_func(g_free);
    struct reading reading = {gathering, query->snapshots[side], extent,
                              .object_names = object_names};
    for (unsigned subject = 0; subject < SAMPLE_SUBJECTS; subject++) {
        reading.sums[subject].ids = g_array_new(false, false, sizeof(uint64_t));
        reading.sums[subject].amounts = g_array_new(false, true, sizeof(struct amount));
    }
    if (gathering->kind == SAMPLE_ALLOC)
        reading.openers = find_openers(reading.snapshot, query->progress);
    struct piece pieces[MOST_PIECES];
    for (unsigned i = 0, count = side_pieces(query, side, pieces); i < count; i++)
        read_piece(&reading, &pieces[i]);
    enter_stacks(&reading, side);
    enter_objects(&reading, side);
    enter_threads(&reading, side);
    for (unsigned subject = 0; subject < SAMPLE_SUBJECTS; subject++) {
        id_table_clear(&reading.sums[subject].place_by_id);
        g_array_unref(reading.sums[subject].ids);
        g_array_unref(reading.sums[subject].amounts);
    }
    g_free(reading.openers.first_ts);
}
