libtine_a_SOURCES += \
	index/export/flame_graph.c index/export/flame_graph.h \
	index/export/sink.h \
	index/text/append.h \
	index/text/escape.c index/text/escape.h \
	index/text/json.c index/text/json.h

embedded_files += index/export/flame_graph.css index/export/flame_graph.js
