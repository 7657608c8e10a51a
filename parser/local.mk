libtine_a_SOURCES += \
	parser/batch.c parser/batch.h \
	parser/cursor.h \
	parser/error.c parser/error.h \
	parser/foreign.c parser/foreign.h \
	parser/format.c parser/format.h \
	parser/hot.h \
	parser/id_table.c parser/id_table.h \
	parser/input.c parser/input.h \
	parser/java_text.c parser/java_text.h \
	parser/layout.c parser/layout.h \
	parser/live/listing.c parser/live/listing.h \
	parser/live/process.c parser/live/process.h \
	parser/live/tail.c parser/live/tail.h \
	parser/live/watch.c parser/live/watch.h \
	parser/pipe.c parser/pipe.h \
	parser/scratch.c parser/scratch.h \
	parser/source.c parser/source.h \
	parser/type_mask.c parser/type_mask.h \
	parser/wrapper.c parser/wrapper.h

include parser/aos/local.mk
include parser/gctrace/local.mk
include parser/hotspot_log/local.mk
include parser/jfr/local.mk
include parser/jfr_legacy/local.mk
include parser/local/local.mk
include parser/text/local.mk
include parser/tuningfork/local.mk
