libtine_a_SOURCES += \
	index/objects/early_deaths.c index/objects/early_deaths.h \
	index/objects/heap.c index/objects/heap.h \
	index/objects/lifetimes.c index/objects/lifetimes.h \
	index/objects/stores.c index/objects/stores.h \
	index/objects/tables.c index/objects/tables.h

embedded_files += \
	index/reports/heap-occupancy.sql \
	index/reports/heap-resolution.sql \
	index/reports/lifetimes-by-site.sql \
	index/reports/lifetimes-by-type.sql \
	index/reports/long-lived-sites.sql \
	index/reports/merlin-invariant.sql \
	index/reports/old-to-young.sql \
	index/reports/survival.sql
