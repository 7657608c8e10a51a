libtine_a_SOURCES += \
	index/dumps/dump.c index/dumps/dump.h \
	index/dumps/holders.c index/dumps/holders.h \
	index/dumps/latest.c index/dumps/latest.h \
	index/dumps/parse.c \
	index/dumps/stacks.c index/dumps/stacks.h
