#include "parser/live/process.h"

#include "parser/local/linux.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#define CHECK_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

/* A JVM flushes every second, so one that is out of sight shows itself well within this. */
#define LONGEST_UNSEEN_SILENCE (3 * G_TIME_SPAN_SECOND)

int64_t repository_pid(const char *folder)
{
    static const char shape[] = "0000_00_00_00_00_00_";
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *name = g_path_get_basename(whole);
    for (size_t i = 0; i < strlen(shape); i++)
        if (shape[i] == '0' ? !g_ascii_isdigit(name[i]) : name[i] != shape[i])
            return 0;
    int64_t pid = g_ascii_strtoll(name + strlen(shape), NULL, 10);
    return pid > 0 && pid <= INT32_MAX ? pid : 0;
}

/* False too for one that has exited and not been waited for. */
static bool process_exists(int64_t pid)
{
    return (kill((pid_t)pid, 0) == 0 || errno == EPERM) && !process_is_zombie((pid_t)pid);
}

static void check(struct process *process, int64_t silence)
{
    if (process->is_foreign || process->is_dead)
        return;
    if (process_exists(process->pid))
        process->was_seen = true;
    else
        process->is_dead = process->was_seen || silence > LONGEST_UNSEEN_SILENCE;
}

static struct process *process_at(const struct processes *processes, unsigned place)
{
    return &g_array_index(processes->list, struct process, place);
}

struct process *processes_meet(struct processes *processes, int64_t pid, bool is_vouched_for)
{
    for (unsigned i = 0; i < processes->list->len; i++)
        if (process_at(processes, i)->pid == pid)
            return process_at(processes, i);
    struct process process = {pid, .was_seen = is_vouched_for || process_exists(pid)};
    return process_at(processes, g_array_append_val(processes->list, process)->len - 1);
}

bool processes_were_seen(const struct processes *processes)
{
    for (unsigned i = 0; i < processes->list->len; i++)
        if (process_at(processes, i)->was_seen)
            return true;
    return false;
}

bool processes_are_in_sight(const struct processes *processes)
{
    for (unsigned i = 0; i < processes->list->len; i++)
        if (process_at(processes, i)->was_seen && !process_at(processes, i)->is_dead)
            return true;
    return false;
}

bool processes_are_dead(struct processes *processes, int64_t now, int64_t silence)
{
    bool is_due = now - processes->checked_at >= CHECK_INTERVAL;
    bool are_dead = processes->list->len > 0;
    processes->checked_at = is_due ? now : processes->checked_at;
    for (unsigned i = 0; i < processes->list->len; i++) {
        if (is_due)
            check(process_at(processes, i), silence);
        are_dead &= process_at(processes, i)->is_dead;
    }
    return are_dead;
}
