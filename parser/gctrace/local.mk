libtine_a_SOURCES += \
	parser/gctrace/events.c parser/gctrace/events.h \
	parser/gctrace/lines.c parser/gctrace/lines.h \
	parser/gctrace/reader.c parser/gctrace/reader.h
