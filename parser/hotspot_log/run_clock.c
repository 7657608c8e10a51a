/* Puts dates, uptimes and lines with neither on one clock: the best that the run has. */
#include "parser/hotspot_log/run.h"

static void shift(int64_t *ts, int64_t unset, int64_t distance)
{
    if (*ts != unset)
        *ts += distance;
}

/* The first date has come, so all that was timed from the JVM's start moves to the wall clock. */
static void move_to_wall(struct run *run, int64_t origin)
{
    struct run_clock *clock = &run->clock;
    for (unsigned i = 0; i < run->count; i++)
        run->entries[i].ts += origin;
    for (unsigned i = 0; i < run->timeouts->len; i++)
        g_array_index(run->timeouts, struct timeout, i).ts += origin;
    shift(&clock->first, INT64_MAX, origin);
    shift(&clock->last, INT64_MIN, origin);
    shift(&run->announced.start, ABSENT, origin);
    shift(&run->announced.gc_start, ABSENT, origin);
    shift(&run->table.last_start, ABSENT, origin);
    shift(&run->table.last_end, ABSENT, origin);
    shift(&run->previous_pause_ts, 0, origin);
    shift(&run->last_pause_ts, 0, origin);
    run->cycle_start += origin;
    clock->origin = origin;
    clock->kind = CLOCK_WALL;
}

static int64_t read_date(struct run *run, int64_t wall, int64_t uptime)
{
    struct run_clock *clock = &run->clock;
    if (clock->kind != CLOCK_WALL)
        move_to_wall(run, wall - (uptime == ABSENT ? clock->now : uptime));
    if (uptime != ABSENT) {
        clock->origin = wall - uptime;
        clock->start = clock->is_anchored ? clock->start : clock->origin;
        clock->is_anchored = true;
    }
    return wall;
}

static bool takes_dates(const struct run_clock *clock)
{
    return clock->kind == CLOCK_WALL || !clock->is_fixed;
}

void run_reach(struct run *run, int64_t ts)
{
    run->clock.first = MIN(run->clock.first, ts);
    run->clock.last = MAX(run->clock.last, ts);
}

int64_t run_read_table_clock(struct run *run, int64_t uptime)
{
    struct run_clock *clock = &run->clock;
    if (clock->kind == CLOCK_NONE)
        clock->kind = CLOCK_UPTIME;
    else if (clock->kind == CLOCK_WALL && !clock->is_anchored && !clock->has_lone_uptimes)
        clock->origin = clock->now - uptime;
    clock->has_lone_uptimes = true;
    clock->has_own_stamps = true;
    return clock->origin + uptime;
}

int64_t run_read_clock(struct run *run, const struct stamp *stamp)
{
    struct run_clock *clock = &run->clock;
    if (stamp->wall != ABSENT && takes_dates(clock)) {
        clock->now = read_date(run, stamp->wall, stamp->uptime);
        clock->zone_offset = stamp->zone_offset;
        clock->has_own_stamps = true;
    } else if (stamp->uptime != ABSENT) {
        clock->now = run_read_table_clock(run, stamp->uptime);
    } else {
        return ABSENT;
    }
    run_reach(run, clock->now);
    return clock->now;
}

int64_t run_read_pause_clock(struct run *run, const struct stamp *stamp)
{
    struct run_clock *clock = &run->clock;
    int64_t ts = run_read_clock(run, stamp);
    if (ts != ABSENT || clock->has_own_stamps || stamp->collected == ABSENT || !takes_dates(clock))
        return ts;
    clock->now = read_date(run, stamp->collected, ABSENT);
    return clock->now;
}
