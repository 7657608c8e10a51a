libtine_a_SOURCES += \
	index/secrets.c index/secrets.h
