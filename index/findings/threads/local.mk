libtine_a_SOURCES += \
	index/findings/threads/blame.c index/findings/threads/blame.h \
	index/findings/threads/burst.c index/findings/threads/burst.h \
	index/findings/threads/cpu_use.c index/findings/threads/cpu_use.h \
	index/findings/threads/holder.c index/findings/threads/holder.h \
	index/findings/threads/idle_reads.c index/findings/threads/idle_reads.h \
	index/findings/threads/standstills.c index/findings/threads/standstills.h \
	index/findings/threads/taker.c index/findings/threads/taker.h \
	index/findings/threads/cpu_spike.c \
	index/findings/threads/deadlock.c \
	index/findings/threads/exceptions.c \
	index/findings/threads/lock_contention.c \
	index/findings/threads/pinning.c \
	index/findings/threads/slow_io.c \
	index/findings/threads/rules.c index/findings/threads/rules.h
