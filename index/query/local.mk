libtine_a_SOURCES += \
	index/query/axis.h \
	index/query/block_durations.c index/query/block_durations.h \
	index/query/block_feedlets.c index/query/block_feedlets.h \
	index/query/density.c index/query/density.h \
	index/query/durations.c index/query/durations.h \
	index/query/excerpt.c index/query/excerpt.h \
	index/query/find.c index/query/find.h \
	index/query/fold.c index/query/fold.h \
	index/query/gauges.c index/query/gauges.h \
	index/query/memo.c index/query/memo.h \
	index/query/moment.c index/query/moment.h \
	index/query/period.c index/query/period.h \
	index/query/pools.c index/query/pools.h \
	index/query/quantiles.c index/query/quantiles.h \
	index/query/recording.c index/query/recording.h \
	index/query/repeated.c index/query/repeated.h \
	index/query/row_cursor.c index/query/row_cursor.h \
	index/query/row_set.c index/query/row_set.h \
	index/query/scan.c index/query/scan.h \
	index/query/selection.c index/query/selection.h \
	index/query/spans.c index/query/spans.h \
	index/query/tallies.c index/query/tallies.h \
	index/query/thread_totals.c index/query/thread_totals.h \
	index/query/time_range.h \
	index/query/timeline.c index/query/timeline.h \
	index/query/walk.c index/query/walk.h \
	index/query/word_sort.c index/query/word_sort.h
