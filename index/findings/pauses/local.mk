libtine_a_SOURCES += \
	index/findings/pauses/allocation_stall.c \
	index/findings/pauses/collections.c \
	index/findings/pauses/collections.h \
	index/findings/pauses/gc_culprits.c \
	index/findings/pauses/gc_pause.c \
	index/findings/pauses/late_thread.c \
	index/findings/pauses/late_thread.h \
	index/findings/pauses/rules.c \
	index/findings/pauses/rules.h \
	index/findings/pauses/stops.c \
	index/findings/pauses/stuck_safepoint.c \
	index/findings/pauses/time_to_safepoint.c \
	index/findings/pauses/unexplained_stop.c \
	index/findings/pauses/unsampled.c \
	index/findings/pauses/vm_operation.c
