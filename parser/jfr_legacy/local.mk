libtine_a_SOURCES += \
	parser/jfr_legacy/chunk.c parser/jfr_legacy/chunk.h \
	parser/jfr_legacy/derived.c parser/jfr_legacy/derived.h \
	parser/jfr_legacy/events.c parser/jfr_legacy/events.h \
	parser/jfr_legacy/metadata.c parser/jfr_legacy/metadata.h \
	parser/jfr_legacy/names.c parser/jfr_legacy/names.h \
	parser/jfr_legacy/reader.c parser/jfr_legacy/reader.h \
	parser/jfr_legacy/types.c parser/jfr_legacy/types.h \
	parser/jfr_legacy/values.c parser/jfr_legacy/values.h \
	parser/jfr_legacy/wire.h
