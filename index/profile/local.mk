libtine_a_SOURCES += \
	index/profile/call_tree.c index/profile/call_tree.h \
	index/profile/cells.h \
	index/profile/coverage.c index/profile/coverage.h \
	index/profile/edges.c index/profile/edges.h \
	index/profile/frames.c index/profile/frames.h \
	index/profile/heat.c index/profile/heat.h \
	index/profile/kinds.c index/profile/kinds.h \
	index/profile/methods.c index/profile/methods.h \
	index/profile/profile.c index/profile/profile.h \
	index/profile/rows.c index/profile/rows.h \
	index/profile/sample_tables.c \
	index/profile/samples.c index/profile/samples.h \
	index/profile/search.c index/profile/search.h \
	index/profile/tables.c index/profile/tables.h \
	index/profile/tally.c index/profile/tally.h

embedded_files += \
	index/reports/aos-advice.sql \
	index/reports/aos-branches.sql \
	index/reports/aos-cost-benefit.sql \
	index/reports/aos-decay.sql \
	index/reports/aos-recompilations.sql \
	index/reports/callees.sql \
	index/reports/callers.sql \
	index/reports/compilations-by-level.sql \
	index/reports/hotness-over-time.sql
