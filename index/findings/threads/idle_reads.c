#include "index/findings/threads/idle_reads.h"

enum {
    TELLING_DEPTH = 16, /* below that, a stack says who asked rather than what the read is for */
    FEWEST_CALLS = 3
};

#define IDLE_WORDS                                                                       \
    WORDS("keepalive", "idle", "heartbeat", "longpoll", "subscri", "watch", "readloop",  \
          "nextrequest", "readrequest", "parserequest", "handlemessages", "nextframe",   \
          "readframe", "getnotifications", "listenforevent", "blpop", "brpop", "pubsub", \
          "ldapconnectionrun")

#define CLIENT_WORDS                                                                 \
    WORDS("jdbc", "mysql", "mariadb", "postgresql", "mongodb", "jedis", "parsehttp", \
          "readresponse", "receiveresponse", "executecall", "executequery")

bool is_ephemeral_port(int64_t port)
{
    return port >= 32768;
}

bool awaits_answer(struct context *context, uint64_t stack)
{
    return stack_mentions(context, stack, 2 * TELLING_DEPTH, CLIENT_WORDS);
}

/* Linux gives even ports to connect() and odd ones to bind(). Only a server's port is shared. */
static bool is_peer_a_client(const struct calls *reads)
{
    if (!is_ephemeral_port(reads->port) || reads->all->has_many_threads)
        return false;
    return reads->has_other_ports || reads->port % 2 == 0;
}

/* A thread that does nothing but wait long for the next message, or time out and try again. */
static bool is_listener(const struct calls *reads)
{
    const struct sums_entry *all = reads->all;
    bool does_nothing_else = all->sum > reads->span / 10 * 9;
    if (does_nothing_else && reads->empty_time > all->sum / 2)
        return true;
    return does_nothing_else && !all->has_many_threads && all->sum / all->count > SECOND / 10 * 9;
}

bool reads_are_idle(struct context *context, const struct calls *reads)
{
    const struct sums_item *longest = &reads->all->heaviest;
    if (stack_mentions(context, longest->stack, TELLING_DEPTH, IDLE_WORDS))
        return true;
    if (awaits_answer(context, longest->stack))
        return false;

    if (text_mentions(context_thread(context, longest->feedlet),
                      WORDS("keepalive", "idle", "heartbeat")))
        return true;
    /* Each of a few threads waiting once, from start to end, is a pool of quiet connections. */
    bool are_few = reads->all->count < FEWEST_CALLS ||
                   reads->all->sum / reads->all->count > context_span(context) / FEWEST_CALLS;
    return are_few || is_peer_a_client(reads) || is_listener(reads);
}
