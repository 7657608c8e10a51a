libtine_a_SOURCES += \
	parser/hotspot_log/entry.c parser/hotspot_log/entry.h \
	parser/hotspot_log/envelope.c parser/hotspot_log/envelope.h \
	parser/hotspot_log/gc_lines.c parser/hotspot_log/gc_lines.h \
	parser/hotspot_log/line.h \
	parser/hotspot_log/messages.c parser/hotspot_log/messages.h \
	parser/hotspot_log/reader.c parser/hotspot_log/reader.h \
	parser/hotspot_log/run.c parser/hotspot_log/run.h \
	parser/hotspot_log/run_clock.c \
	parser/hotspot_log/run_safepoints.c \
	parser/hotspot_log/runs.c parser/hotspot_log/runs.h \
	parser/hotspot_log/splitter.c parser/hotspot_log/splitter.h \
	parser/hotspot_log/stamps.c parser/hotspot_log/stamps.h \
	parser/hotspot_log/tables.c parser/hotspot_log/tables.h
