libtine_a_SOURCES += \
	index/findings/memory/allocation.c \
	index/findings/memory/class_leak.c \
	index/findings/memory/leak.c \
	index/findings/memory/native_memory.c \
	index/findings/memory/thread_leak.c \
	index/findings/memory/rules.c index/findings/memory/rules.h
