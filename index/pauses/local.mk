libtine_a_SOURCES += \
	index/pauses/accounts.c index/pauses/accounts.h \
	index/pauses/lookup.c index/pauses/lookup.h \
	index/pauses/notices.c index/pauses/notices.h \
	index/pauses/parts.c index/pauses/parts.h \
	index/pauses/pauses.c index/pauses/pauses.h \
	index/pauses/recorded.c index/pauses/recorded.h \
	index/pauses/statistics.c index/pauses/statistics.h \
	index/pauses/tables.c index/pauses/tables.h \
	index/pauses/utilization.c index/pauses/utilization.h
