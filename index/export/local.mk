libtine_a_SOURCES += \
	index/export/censor.c index/export/censor.h \
	index/export/chrome_trace.c index/export/chrome_trace.h \
	index/export/collapsed.c \
	index/export/export.c index/export/export.h \
	index/export/flame_graph.c index/export/flame_graph.h \
	index/export/inserter.c index/export/inserter.h \
	index/export/nesting.c index/export/nesting.h \
	index/export/perfetto.c \
	index/export/pprof.c \
	index/export/sink.h \
	index/export/sqlite.c \
	index/export/svg.c \
	index/text/append.h \
	index/text/escape.c index/text/escape.h \
	index/text/json.c index/text/json.h

embedded_files += index/export/flame_graph.css index/export/flame_graph.js
