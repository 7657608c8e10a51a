#include "index/dumps/holders.h"

static struct dump_lock *lock_at(const struct dump_thread *thread, unsigned place)
{
    return &g_array_index(thread->locks, struct dump_lock, place);
}

/* The JVM can fail to name the monitor of a wait; then it is the innermost one. */
static void settle_own_locks(struct dump_thread *thread)
{
    struct dump_lock *awaited = NULL;
    for (unsigned i = 0; i < thread->locks->len && !awaited; i++)
        if (lock_at(thread, i)->relation != LOCK_HELD)
            awaited = lock_at(thread, i);
    thread->awaited = awaited;
    if (!awaited || awaited->relation == LOCK_PARKED || awaited->relation == LOCK_INITIALIZING)
        return;
    for (unsigned i = 0; i < thread->locks->len; i++) {
        struct dump_lock *lock = lock_at(thread, i);
        if (lock != awaited && awaited->address == 0 && awaited->relation == LOCK_WAITING) {
            awaited->address = lock->address;
            awaited->class_name = lock->class_name;
        }
        if (lock != awaited && lock->address == awaited->address)
            lock->relation = LOCK_RELEASED;
    }
    if (awaited->relation == LOCK_WAITING && thread->state == STATE_BLOCKED)
        awaited->relation = LOCK_ENTERING;
}

/* An object's monitor and the synchronizer that it may also be have separate owners. */
static void link_holders(const struct thread_dump *dump, enum lock_relation relation)
{
    g_autoptr(GHashTable) holders = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned i = 0; i < dump->threads->len; i++) {
        struct dump_thread *thread = dump->threads->pdata[i];
        for (unsigned place = 0; place < thread->locks->len; place++) {
            struct dump_lock *lock = lock_at(thread, place);
            bool is_synchronizer = lock->depth == thread->frames->len;
            if (lock->relation == LOCK_HELD && lock->address &&
                is_synchronizer == (relation == LOCK_PARKED))
                g_hash_table_insert(holders, &lock->address, thread);
        }
    }
    for (unsigned i = 0; i < dump->threads->len; i++) {
        struct dump_thread *thread = dump->threads->pdata[i];
        if (thread->awaited && thread->awaited->relation == relation)
            thread->holder = g_hash_table_lookup(holders, &thread->awaited->address);
    }
}

static char *wait_key(const char *name, uint64_t address)
{
    return g_strdup_printf("%" G_GINT64_MODIFIER "x %s", address, name);
}

static struct dump_thread *find_waiter(GHashTable *waiters, const struct reported_wait *wait)
{
    g_autofree char *key = wait_key(wait->waiter, wait->address);
    return g_hash_table_lookup(waiters, key);
}

/* A holder is the next entry's waiter, or else closes the cycle at an earlier entry. */
static void link_reported(const struct thread_dump *dump, const GArray *reported)
{
    g_autoptr(GHashTable) waiters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < dump->threads->len; i++) {
        struct dump_thread *thread = dump->threads->pdata[i];
        if (thread->awaited)
            g_hash_table_insert(waiters, wait_key(thread->name, thread->awaited->address), thread);
    }
    for (unsigned i = 0; i < reported->len; i++) {
        const struct reported_wait *wait = &g_array_index(reported, struct reported_wait, i);
        struct dump_thread *waiter = find_waiter(waiters, wait);
        bool is_next = i + 1 < reported->len && wait[1].waiter == wait->holder;
        if (waiter && !waiter->holder)
            waiter->holder = is_next ? find_waiter(waiters, wait + 1)
                                     : g_hash_table_lookup(earlier, wait->holder);
        g_hash_table_insert(earlier, (char *)wait->waiter, waiter);
    }
}

static void add_cycle(struct thread_dump *dump, struct dump_thread *thread)
{
    GPtrArray *cycle = g_ptr_array_new();
    for (; !thread->is_deadlocked; thread = (struct dump_thread *)thread->holder) {
        thread->is_deadlocked = true;
        g_ptr_array_add(cycle, thread);
    }
    g_ptr_array_add(dump->deadlocks, cycle);
}

static void find_cycles(struct thread_dump *dump)
{
    g_autoptr(GHashTable) start_of_walk = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < dump->threads->len; i++) {
        struct dump_thread *start = dump->threads->pdata[i];
        struct dump_thread *thread = start;
        for (; thread && !g_hash_table_contains(start_of_walk, thread);
             thread = (struct dump_thread *)thread->holder)
            g_hash_table_insert(start_of_walk, thread, start);
        if (thread && g_hash_table_lookup(start_of_walk, thread) == start)
            add_cycle(dump, thread);
    }
}

void holders_resolve(struct thread_dump *dump, const GArray *reported_waits)
{
    for (unsigned i = 0; i < dump->threads->len; i++)
        settle_own_locks(dump->threads->pdata[i]);
    link_holders(dump, LOCK_ENTERING);
    link_holders(dump, LOCK_PARKED);
    link_reported(dump, reported_waits);
    for (unsigned i = 0; i < dump->threads->len; i++) {
        struct dump_thread *thread = dump->threads->pdata[i];
        if (thread->holder == thread)
            thread->holder = NULL;
        if (thread->holder)
            ((struct dump_thread *)thread->holder)->waiters++;
    }
    find_cycles(dump);
}
