#include "index/findings/findings.h"

#include "index/findings/facts.h"
#include "index/findings/names.h"
#include "index/findings/rule.h"
#include "index/secrets.h"
#include "index/workers.h"

#define STEADY_SHARE 0.9

static const struct rule *const *const folders[] = {pause_rules, thread_rules, memory_rules,
                                                    system_rules};

static GPtrArray *list_rules(void)
{
    GPtrArray *rules = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        for (const struct rule *const *rule = folders[i]; *rule; rule++)
            g_ptr_array_add(rules, (gpointer)*rule);
    return rules;
}

void findings_add_needed_types(struct type_mask *mask)
{
    g_autoptr(GPtrArray) rules = list_rules();
    facts_add_needed_types(mask);
    for (unsigned i = 0; i < rules->len; i++) {
        const struct rule *rule = rules->pdata[i];
        reading_add_needed_types(rule->types, mask);
        if (rule->add_types)
            rule->add_types(mask);
    }
}

/* Each rule on each JVM is a task. Results are kept by task, so that their order is fixed. */
struct inquiry {
    const struct snapshot *snapshot;
    const struct selection *selection;
    struct progress *progress;
    GPtrArray *rules;
    struct facts *facts; /* by JVM */
    GPtrArray **results;
    unsigned task_count;
    atomic_uint next_task;
};

static GPtrArray *run_task(const struct inquiry *inquiry, unsigned task)
{
    const struct rule *rule = inquiry->rules->pdata[task % inquiry->rules->len];
    unsigned jvm_index = task / inquiry->rules->len;
    const struct jvm *jvm = &g_array_index(inquiry->snapshot->jvms, struct jvm, jvm_index);
    struct context context = {.snapshot = inquiry->snapshot,
                              .selection = *inquiry->selection,
                              .jvm_id = jvm_index + 1,
                              .jvm = jvm,
                              .from = MAX(inquiry->selection->from, jvm->first_ts),
                              .to = MIN(inquiry->selection->to, jvm->last_ts + 1),
                              .progress = inquiry->progress,
                              .kind = rule->kind,
                              .findings = g_ptr_array_new(),
                              .facts = &inquiry->facts[jvm_index]};
    if (context.from >= context.to || progress_is_cancelled(inquiry->progress))
        return context.findings;
    context.is_span_known =
        jvm->clock != CLOCK_NONE || pauses_have_gaps(inquiry->snapshot, context.jvm_id);
    context.constants = constants_new(inquiry->snapshot);
    context.names = names_new();
    rule->examine(&context);
    for (unsigned i = 0; i < context.findings->len; i++) {
        struct finding *finding = context.findings->pdata[i];
        finding->is_steady = context_share(&context, finding->dur) >= STEADY_SHARE;
    }
    names_free(context.names);
    constants_free(context.constants);
    return context.findings;
}

static gpointer run_tasks(gpointer pointer)
{
    struct inquiry *inquiry = pointer;
    for (unsigned task; (task = inquiry->next_task++) < inquiry->task_count;)
        inquiry->results[task] = run_task(inquiry, task);
    return NULL;
}

static GPtrArray *run_all(struct inquiry *inquiry)
{
    workers_run(worker_count(), run_tasks, inquiry, 0);
    GPtrArray *findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
    for (unsigned task = 0; task < inquiry->task_count; task++)
        g_ptr_array_extend_and_steal(findings, inquiry->results[task]);
    return findings;
}

/* What goes on all the time is more likely how the service always is than what went wrong. */
static int64_t urgency(const struct finding *finding)
{
    return finding->is_steady ? finding->cost / 2 : finding->cost;
}

static int compare_worst_first(gconstpointer left, gconstpointer right)
{
    const struct finding *one = *(const struct finding *const *)left;
    const struct finding *other = *(const struct finding *const *)right;
    if (one->severity != other->severity)
        return (int)other->severity - (int)one->severity;
    return (urgency(one) < urgency(other)) - (urgency(one) > urgency(other));
}

static bool explains(const struct finding *cause, const struct finding *symptom)
{
    return mentions(symptom->kind, cause->explains) && cause->jvm_id == symptom->jvm_id &&
           cause->severity == symptom->severity;
}

static void rank(GPtrArray *findings)
{
    g_ptr_array_sort(findings, compare_worst_first);
    for (unsigned place = 1; place < findings->len; place++) {
        const struct finding *cause = findings->pdata[place];
        for (unsigned above = 0; cause->explains && above < place; above++)
            if (explains(cause, findings->pdata[above])) {
                g_ptr_array_insert(findings, (int)above, g_ptr_array_steal_index(findings, place));
                break;
            }
    }
}

GPtrArray *findings_find(const struct snapshot *snapshot, const struct selection *selection,
                         struct progress *progress)
{
    unsigned jvm_count = snapshot->jvms->len;
    g_autoptr(GPtrArray) rules = list_rules();
    g_autofree struct facts *facts = g_new0(struct facts, jvm_count);
    g_autofree GPtrArray **results = g_new0(GPtrArray *, (size_t)jvm_count * rules->len);
    struct lazy_recording recording = {0};
    for (unsigned i = 0; i < jvm_count; i++)
        facts[i].recording = &recording;
    struct inquiry inquiry = {
        snapshot, selection, progress, rules, facts, results, jvm_count * rules->len, 0};
    g_autoptr(GPtrArray) findings = run_all(&inquiry);
    for (unsigned i = 0; i < jvm_count; i++)
        facts_clear(&facts[i]);
    g_clear_pointer(&recording.recording, recording_free);
    g_mutex_clear(&recording.lock);
    rank(findings);
    return progress_is_cancelled(progress) ? NULL : g_steal_pointer(&findings);
}

static void mask(char **text)
{
    g_autofree char *plain = *text;
    *text = secrets_mask(plain);
}

void findings_mask_secrets(GPtrArray *findings)
{
    for (unsigned i = 0; i < findings->len; i++) {
        struct finding *finding = findings->pdata[i];
        g_autofree char *evidence = secrets_mask(finding->evidence->str);
        g_string_assign(finding->evidence, evidence);
        mask(&finding->thread);
        mask(&finding->object);
        mask(&finding->summary);
        mask(&finding->next);
        /* The screen shows the filter, and a masked one would match nothing. */
        g_autofree char *filter = secrets_mask(finding->jump.filter);
        if (g_strcmp0(filter, finding->jump.filter) != 0)
            g_clear_pointer(&finding->jump.filter, g_free);
    }
}
