#include "viewer/commands/following.h"

#include "viewer/commands/selecting.h"
#include "viewer/output/message.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* An event is written when it ends, so one that starts before --to can come this much later. */
#define LATEST_ARRIVAL (3 * SECOND)

static volatile sig_atomic_t was_interrupted;

static void on_interrupt(G_GNUC_UNUSED int number)
{
    was_interrupted = true;
}

/* The first signal ends the following, and a second the program. */
static void handle_interrupts(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void pursuit_init(struct pursuit *pursuit, struct invocation *invocation)
{
    *pursuit = (struct pursuit){.invocation = invocation, .report.is_behind = true};
    handle_interrupts(on_interrupt);
}

void pursuit_clear(G_GNUC_UNUSED struct pursuit *pursuit)
{
    handle_interrupts(SIG_DFL);
}

/* False if nobody reads the output any more. */
static bool pause_between_polls(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, FOLLOW_PAUSE_MILLISECONDS) <= 0;
}

static bool poll_once(struct pursuit *pursuit, GError **error)
{
    struct follower *follower = pursuit->invocation->workspace->follower;
    if (!pursuit->report.is_behind && !pursuit->was_stopped)
        pursuit->was_stopped = !pause_between_polls();
    pursuit->was_stopped |= was_interrupted;
    if (pursuit->was_stopped)
        follower_stop(follower);
    bool is_sound = follower_poll(follower, &pursuit->report, NULL, error);
    for (char *notice; (notice = follower_take_notice(follower)); g_free(notice))
        invocation_tell(pursuit->invocation, notice);
    pursuit->has_ended = pursuit->report.has_ended;
    return is_sound;
}

bool follow_to_end(struct invocation *invocation, GError **error)
{
    g_auto(Pursuit) pursuit;
    pursuit_init(&pursuit, invocation);
    if (isatty(STDERR_FILENO))
        tell("following; the answer comes when the trace ends, or at Ctrl-C");
    while (!pursuit.has_ended)
        if (!poll_once(&pursuit, error))
            return false;
    return true;
}

/* Times are resolved once, by all that the traces hold at first. */
static bool can_select(const struct pursuit *pursuit)
{
    const struct invocation *invocation = pursuit->invocation;
    bool has_times =
        invocation_option(invocation, OPTION_FROM) || invocation_option(invocation, OPTION_TO);
    bool is_caught_up = !pursuit->report.is_behind || pursuit->was_stopped;
    return pursuit->has_ended || (invocation->snapshot && invocation->snapshot->types->len > 0 &&
                                  (is_caught_up || !has_times));
}

/* All damage is told at the end, but that may be days away. */
static void tell_first_damage(struct pursuit *pursuit)
{
    const GPtrArray *damage = pursuit->invocation->snapshot->damage;
    if (pursuit->has_ended || pursuit->has_told_damage || damage->len == 0)
        return;
    invocation_tell(pursuit->invocation, damage->pdata[0]);
    pursuit->has_told_damage = true;
}

static bool await_snapshot(struct pursuit *pursuit, GError **error)
{
    for (bool has_news = false; !has_news || (!pursuit->has_selection && !can_select(pursuit));) {
        if (!poll_once(pursuit, error))
            return false;
        if (pursuit->report.has_news || pursuit->has_ended) {
            invocation_take_snapshot(pursuit->invocation);
            has_news = true;
        }
    }
    return true;
}

static bool is_past_selection(const struct invocation *invocation)
{
    return invocation->snapshot->end_ts - LATEST_ARRIVAL > invocation->selection.to;
}

bool pursuit_next(struct pursuit *pursuit, GError **error)
{
    struct invocation *invocation = pursuit->invocation;
    if (pursuit->has_selection) {
        follower_forget_events(invocation->workspace->follower);
        pursuit->was_stopped |= !output_flush(&invocation->output) || is_past_selection(invocation);
    }
    if (!await_snapshot(pursuit, error) ||
        (!pursuit->has_selection && !invocation_select(invocation, error)))
        return false;
    pursuit->has_selection = true;
    tell_first_damage(pursuit);
    return true;
}
