libtine_a_SOURCES += \
	index/profile/heat.c index/profile/heat.h \
	index/profile/methods.c index/profile/methods.h \
	index/profile/rows.c index/profile/rows.h \
	index/profile/tables.c index/profile/tables.h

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
