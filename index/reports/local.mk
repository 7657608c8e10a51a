libtine_a_SOURCES += \
	index/reports/reports.h \
	index/secrets.c index/secrets.h
