libtine_a_SOURCES += \
	index/pauses/accounts.c index/pauses/accounts.h \
	index/pauses/alignment.c index/pauses/alignment.h \
	index/pauses/lookup.c index/pauses/lookup.h \
	index/pauses/notices.c index/pauses/notices.h \
	index/pauses/parts.c index/pauses/parts.h \
	index/pauses/pauses.c index/pauses/pauses.h \
	index/pauses/percentiles.c index/pauses/percentiles.h \
	index/pauses/recorded.c index/pauses/recorded.h \
	index/pauses/sightings.c index/pauses/sightings.h \
	index/pauses/statistics.c index/pauses/statistics.h \
	index/pauses/statistics_tables.c index/pauses/table_parts.h \
	index/pauses/tables.c index/pauses/tables.h \
	index/pauses/utilization.c index/pauses/utilization.h

embedded_files += \
	index/reports/gc-pauses-by-name.sql \
	index/reports/late-threads.sql \
	index/reports/longest-gc-pauses.sql \
	index/reports/longest-safepoints.sql \
	index/reports/mutator-utilization.sql \
	index/reports/safepoint-bursts.sql \
	index/reports/safepoint-exit-summary.sql \
	index/reports/safepoint-histogram.sql \
	index/reports/safepoint-notices.sql \
	index/reports/safepoint-operations.sql \
	index/reports/safepoint-summary.sql \
	index/reports/safepoint-threads.sql \
	index/reports/unreadable-lines.sql
