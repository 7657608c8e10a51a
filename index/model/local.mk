libtine_a_SOURCES += \
	index/model/attribute.c index/model/attribute.h \
	index/model/column.c index/model/column.h \
	index/model/constants.c index/model/constants.h \
	index/model/describe.c index/model/describe.h \
	index/model/jvms.c index/model/jvms.h \
	index/model/meanings.c index/model/meanings.h \
	index/model/repeats.c index/model/repeats.h \
	index/model/snapshot.c index/model/snapshot.h \
	index/model/value.c index/model/value.h
