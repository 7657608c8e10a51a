libtine_a_SOURCES += \
	index/ingest/builder.c index/ingest/builder.h \
	index/ingest/digest.c index/ingest/digest.h \
	index/ingest/interner.c index/ingest/interner.h \
	index/ingest/keeper.c index/ingest/keeper.h \
	index/ingest/merge.c index/ingest/merge.h \
	index/ingest/piles.c index/ingest/piles.h \
	index/ingest/roll.c index/ingest/roll.h \
	index/ingest/shelf.c index/ingest/shelf.h \
	index/ingest/writer.c index/ingest/writer.h
