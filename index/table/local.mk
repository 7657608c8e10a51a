libtine_a_SOURCES += \
	index/table/classifier.c index/table/classifier.h \
	index/table/columns.c index/table/columns.h \
	index/table/figures.c \
	index/table/groups.c index/table/groups.h \
	index/table/keys.c index/table/keys.h \
	index/table/pages.c index/table/pages.h \
	index/table/position.c \
	index/table/table.c index/table/table.h \
	index/table/walk.c index/table/walk.h
