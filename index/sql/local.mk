libtine_a_SOURCES += \
	index/sql/binding.c index/sql/binding.h \
	index/sql/catalog_tables.c \
	index/sql/columns.h \
	index/sql/complete.c index/sql/complete.h \
	index/sql/computed.c index/sql/computed.h \
	index/sql/condition.c index/sql/condition.h \
	index/sql/end_times.c \
	index/sql/event_rows.c index/sql/event_rows.h \
	index/sql/explain.c \
	index/sql/frames.c \
	index/sql/functions.c index/sql/functions.h \
	index/sql/grouping.c index/sql/grouping.h \
	index/sql/infer_units.c \
	index/sql/intervals.c \
	index/sql/key_index.c index/sql/key_index.h \
	index/sql/percentiles.c index/sql/percentiles.h \
	index/sql/plan.c index/sql/plan.h \
	index/sql/population.c index/sql/population.h \
	index/sql/relation.c index/sql/relation.h \
	index/sql/relation_module.c \
	index/sql/report_functions.c index/sql/report_functions.h \
	index/sql/schema.c index/sql/schema.h \
	index/sql/session.c index/sql/session.h \
	index/sql/sql.h \
	index/sql/spill.c index/sql/spill.h \
	index/sql/statement.c index/sql/statement.h \
	index/sql/sweep.c index/sql/sweep.h \
	index/sql/syntax.c index/sql/syntax.h \
	index/sql/texts.c index/sql/texts.h \
	index/sql/time_order.c index/sql/time_order.h \
	index/sql/tokens.c index/sql/tokens.h
