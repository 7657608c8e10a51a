libtine_a_SOURCES += \
	parser/batch.c parser/batch.h \
	parser/cursor.h \
	parser/error.c parser/error.h \
	parser/foreign.c parser/foreign.h \
	parser/format.c parser/format.h \
	parser/gctrace/events.c parser/gctrace/events.h \
	parser/gctrace/lines.c parser/gctrace/lines.h \
	parser/gctrace/reader.c parser/gctrace/reader.h \
	parser/hot.h \
	parser/hotspot_log/entry.c parser/hotspot_log/entry.h \
	parser/hotspot_log/envelope.c parser/hotspot_log/envelope.h \
	parser/hotspot_log/gc_lines.c parser/hotspot_log/gc_lines.h \
	parser/hotspot_log/line.h \
	parser/hotspot_log/messages.c parser/hotspot_log/messages.h \
	parser/hotspot_log/piece.c parser/hotspot_log/piece.h \
	parser/hotspot_log/reader.c parser/hotspot_log/reader.h \
	parser/hotspot_log/run.c parser/hotspot_log/run.h \
	parser/hotspot_log/run_clock.c \
	parser/hotspot_log/run_safepoints.c \
	parser/hotspot_log/runs.c parser/hotspot_log/runs.h \
	parser/hotspot_log/stamps.c parser/hotspot_log/stamps.h \
	parser/hotspot_log/tables.c parser/hotspot_log/tables.h \
	parser/id_table.c parser/id_table.h \
	parser/input.c parser/input.h \
	parser/java_text.c parser/java_text.h \
	parser/jfr/annotations.c parser/jfr/annotations.h \
	parser/jfr/chunk.c parser/jfr/chunk.h \
	parser/jfr/columns.c parser/jfr/columns.h \
	parser/jfr/dictionary.c parser/jfr/dictionary.h \
	parser/jfr/elements.c parser/jfr/elements.h \
	parser/jfr/events.c parser/jfr/events.h \
	parser/jfr/metadata.c parser/jfr/metadata.h \
	parser/jfr/pools.c parser/jfr/pools.h \
	parser/jfr/provenance.c parser/jfr/provenance.h \
	parser/jfr/reader.c parser/jfr/reader.h \
	parser/jfr/remains.c parser/jfr/remains.h \
	parser/jfr/ticks.c parser/jfr/ticks.h \
	parser/jfr/values.c parser/jfr/values.h \
	parser/jfr/wire.c parser/jfr/wire.h \
	parser/layout.c parser/layout.h \
	parser/live/listing.c parser/live/listing.h \
	parser/live/process.c parser/live/process.h \
	parser/live/tail.c parser/live/tail.h \
	parser/live/watch.c parser/live/watch.h \
	parser/piece.c parser/piece.h \
	parser/pipe.c parser/pipe.h \
	parser/scratch.c parser/scratch.h \
	parser/source.c parser/source.h \
	parser/span.h \
	parser/tuningfork/chunks.c parser/tuningfork/chunks.h \
	parser/tuningfork/edges.c parser/tuningfork/edges.h \
	parser/tuningfork/events.c parser/tuningfork/events.h \
	parser/tuningfork/feed.c parser/tuningfork/feed.h \
	parser/tuningfork/pairing.c parser/tuningfork/pairing.h \
	parser/tuningfork/reader.c parser/tuningfork/reader.h \
	parser/tuningfork/types.c parser/tuningfork/types.h \
	parser/type_mask.c parser/type_mask.h \
	parser/wrapper.c parser/wrapper.h

include parser/aos/local.mk
include parser/jfr_legacy/local.mk
