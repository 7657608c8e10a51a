libtine_a_SOURCES += \
	index/filter/filter.h \
	index/filter/pattern.c index/filter/pattern.h
