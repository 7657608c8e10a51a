/*
 * Shows ThreadSanitizer the order that GLib's futexes and counts of references make. scripts/
 * check-races links GLib statically and wraps each function named here, so that GLib's own queues
 * and pools come through them too.
 */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

/* Declares the two names that the linker's --wrap gives a function. */
#define WRAP(name)                                         \
    __typeof__(name) real_##name __asm__("__real_" #name); \
    __typeof__(name) wrap_##name __asm__("__wrap_" #name)

WRAP(g_mutex_lock);
WRAP(g_mutex_trylock);
WRAP(g_mutex_unlock);
WRAP(g_cond_wait);
WRAP(g_cond_wait_until);
WRAP(g_once_init_enter);
WRAP(g_once_init_leave);
WRAP(g_atomic_ref_count_dec);

void wrap_g_mutex_lock(GMutex *mutex)
{
    real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

gboolean wrap_g_mutex_trylock(GMutex *mutex)
{
    gboolean is_taken = real_g_mutex_trylock(mutex);
    if (is_taken)
        __tsan_acquire(mutex);
    return is_taken;
}

void wrap_g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    real_g_mutex_unlock(mutex);
}

void wrap_g_cond_wait(GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

gboolean wrap_g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 end_time)
{
    __tsan_release(mutex);
    gboolean is_signalled = real_g_cond_wait_until(condition, mutex, end_time);
    __tsan_acquire(mutex);
    return is_signalled;
}

gboolean wrap_g_once_init_enter(volatile void *location)
{
    gboolean is_first = real_g_once_init_enter(location);
    __tsan_acquire((void *)location);
    return is_first;
}

void wrap_g_once_init_leave(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    real_g_once_init_leave(location, result);
}

gboolean wrap_g_atomic_ref_count_dec(gatomicrefcount *count)
{
    __tsan_release(count);
    gboolean is_last = real_g_atomic_ref_count_dec(count);
    if (is_last)
        __tsan_acquire(count);
    return is_last;
}
