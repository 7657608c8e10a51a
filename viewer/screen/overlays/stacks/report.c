#include "viewer/screen/overlays/stacks/report.h"

#include "index/findings/wording.h"
#include "viewer/output/safe_text.h"

#include <inttypes.h>

struct spelling spell_age(int64_t age)
{
    return age > 0 ? spell("%s ago", spell_span(age).text) : spell("now");
}

const char *group_state_name(const struct stack_group *group)
{
    if (group->is_deadlocked)
        return "DEADLOCK";
    return group->state == STATE_EVENT ? "JVM" : state_name(group->state);
}

static void add(GArray *lines, enum role role, GString *text)
{
    struct report_line line = {g_string_free(text, false), role};
    g_array_append_val(lines, line);
}

static GString *describe_source(const struct thread_sighting *sighting,
                                const struct time_style *style)
{
    GString *text = g_string_new(sighting->source);
    g_string_append_printf(text, " at %s", spell_time(style, sighting->ts, 3).text);
    if (sighting->dur > 0)
        g_string_append_printf(text, " for %s", spell_length(style, sighting->dur).text);
    if (sighting->age > 0)
        g_string_append_printf(text, ", %s", spell_age(sighting->age).text);
    if (sighting->dumped)
        g_string_append_printf(text, ": %s", sighting->dumped->status);
    if (sighting->dumped && sighting->dumped->cpu >= 0)
        g_string_append_printf(text, ", CPU %s", spell_span(sighting->dumped->cpu).text);
    return text;
}

static void add_lock(GArray *lines, const struct dump_thread *thread, const struct dump_lock *lock)
{
    static const char *const verbs[] = {
        [LOCK_HELD] = "holds",          [LOCK_RELEASED] = "has let go of",
        [LOCK_ENTERING] = "blocked on", [LOCK_PARKED] = "parked on",
        [LOCK_WAITING] = "waits on",    [LOCK_INITIALIZING] = "waits for the initialization of"};
    bool is_held_up = lock == thread->awaited && thread->holder;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "    - %s %s", verbs[lock->relation], lock->class_name);
    if (lock->address)
        g_string_append_printf(text, " 0x%" PRIx64, lock->address);
    add(lines, is_held_up || lock->relation == LOCK_HELD ? ROLE_WARNING : ROLE_DIM, text);
}

/* Said before the stack, where it cannot scroll out of sight. */
static void add_waits(GArray *lines, const struct dump_thread *thread)
{
    enum role role = thread->is_deadlocked ? ROLE_ERROR : ROLE_WARNING;
    GString *text = g_string_new(thread->is_deadlocked ? "Deadlocked. " : "");
    if (thread->holder)
        g_string_append_printf(text, "Waits for \"%s\". ", thread->holder->name);
    if (thread->waiters > 0)
        g_string_append_printf(text, "Holds up %s.", spell_amount(thread->waiters, "thread").text);
    if (text->len > 0)
        add(lines, role, text);
    else
        g_string_free(text, true);
}

static void line_clear(struct report_line *line)
{
    g_free(line->text);
}

GArray *report_stack(const struct stack_group *group, const struct thread_sighting *sighting,
                     const struct time_style *style)
{
    const struct dump_thread *thread = sighting->dumped;
    GArray *lines = g_array_new(false, false, sizeof(struct report_line));
    g_array_set_clear_func(lines, (GDestroyNotify)line_clear);
    add(lines, ROLE_TEXT, describe_source(sighting, style));
    if (thread)
        add_waits(lines, thread);
    for (unsigned depth = 0, lock = 0; depth <= group->lines->len; depth++) {
        if (depth < group->lines->len) {
            const struct stack_line *line = &g_array_index(group->lines, struct stack_line, depth);
            add(lines, line->is_application ? ROLE_STRONG : ROLE_DIM,
                g_string_append(g_string_new(line->is_application ? "* " : "  "), line->text));
        }
        for (; thread && lock < thread->locks->len &&
               g_array_index(thread->locks, struct dump_lock, lock).depth <= depth;
             lock++)
            add_lock(lines, thread, &g_array_index(thread->locks, struct dump_lock, lock));
    }
    return lines;
}

void append_report(GString *out, const struct stack_group *group,
                   const struct thread_sighting *first, unsigned count,
                   const struct time_style *style)
{
    g_autoptr(GArray) lines = report_stack(group, first, style);
    g_string_append_printf(out, "%u %s:", count, group_state_name(group));
    for (unsigned i = 0; i < count; i++) {
        g_string_append(out, " \"");
        append_safe_text(out, first[i].name, strlen(first[i].name));
        g_string_append_c(out, '"');
    }
    g_string_append_c(out, '\n');
    for (unsigned i = 0; i < lines->len; i++) {
        const char *text = g_array_index(lines, struct report_line, i).text;
        append_safe_text(out, text, strlen(text));
        g_string_append_c(out, '\n');
    }
}

int group_find_name(const struct stack_group *group, const char *text)
{
    for (unsigned i = 0; i < group->sightings->len; i++)
        if (strcasestr(g_array_index(group->sightings, struct thread_sighting, i).name, text))
            return (int)i;
    return -1;
}

bool group_has_text(const struct stack_group *group, const char *text)
{
    for (unsigned i = 0; i < group->lines->len; i++)
        if (strcasestr(g_array_index(group->lines, struct stack_line, i).text, text))
            return true;
    return group_find_name(group, text) >= 0 || strcasestr(group_state_name(group), text);
}
