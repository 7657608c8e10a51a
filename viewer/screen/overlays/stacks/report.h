/* Sightings and their stacks in words, for the screen and for the clipboard alike. */
#pragma once

#include "index/dumps/stacks.h"
#include "viewer/output/units.h"
#include "viewer/screen/theme.h"

struct report_line {
    char *text;
    enum role role;
};

/* "now", or "1.20 s ago". */
struct spelling spell_age(int64_t age);

/* "blocked", "DEADLOCK"... */
const char *group_state_name(const struct stack_group *group);

/* The place of the first thread with the text in its name, or negative. */
int group_find_name(const struct stack_group *group, const char *text);

/* In a frame, a thread's name or the state. */
bool group_has_text(const struct stack_group *group, const char *text);

/* struct report_line: how the thread was seen, then its frames with their locks. */
GArray *report_stack(const struct stack_group *group, const struct thread_sighting *sighting,
                     const struct time_style *style);

/* Appends, as safe text, the names of `count` threads from `first` on, and the first's stack. */
void append_report(GString *out, const struct stack_group *group,
                   const struct thread_sighting *first, unsigned count,
                   const struct time_style *style);
