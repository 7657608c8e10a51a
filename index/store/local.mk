libtine_a_SOURCES += \
	index/store/blobs.c index/store/blobs.h \
	index/store/block.c index/store/block.h \
	index/store/cache.c index/store/cache.h \
	index/store/catalog.c index/store/catalog.h \
	index/store/catalog_file.c index/store/catalog_file.h \
	index/store/directory.c index/store/directory.h \
	index/store/draft.c index/store/draft.h \
	index/store/identity.c index/store/identity.h \
	index/store/order.c index/store/order.h \
	index/store/packed.c index/store/packed.h \
	index/store/parcel.c index/store/parcel.h \
	index/store/scratch_files.c index/store/scratch_files.h \
	index/store/store.c index/store/store.h \
	index/store/summary.c index/store/summary.h \
	index/store/tables.c index/store/tables.h
