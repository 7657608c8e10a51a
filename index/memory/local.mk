libtine_a_SOURCES += \
	index/memory/allocation.c index/memory/allocation.h \
	index/memory/growth.c index/memory/growth.h \
	index/memory/levels.c index/memory/levels.h \
	index/memory/old_objects.c index/memory/old_objects.h \
	index/memory/paths.c index/memory/paths.h \
	index/memory/unfreed.c index/memory/unfreed.h \
	index/memory/usage.c index/memory/usage.h
