libtine_a_SOURCES += \
	parser/jfr/annotations.c parser/jfr/annotations.h \
	parser/jfr/chunk.c parser/jfr/chunk.h \
	parser/jfr/columns.c parser/jfr/columns.h \
	parser/jfr/dictionary.c parser/jfr/dictionary.h \
	parser/jfr/elements.c parser/jfr/elements.h \
	parser/jfr/events.c parser/jfr/events.h \
	parser/jfr/header.c parser/jfr/header.h \
	parser/jfr/mentions.c parser/jfr/mentions.h \
	parser/jfr/metadata.c parser/jfr/metadata.h \
	parser/jfr/pools.c parser/jfr/pools.h \
	parser/jfr/provenance.c parser/jfr/provenance.h \
	parser/jfr/reader.c parser/jfr/reader.h \
	parser/jfr/remains.c parser/jfr/remains.h \
	parser/jfr/ticks.c parser/jfr/ticks.h \
	parser/jfr/values.c parser/jfr/values.h \
	parser/jfr/wire.c parser/jfr/wire.h
