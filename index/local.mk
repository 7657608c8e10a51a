libtine_a_SOURCES += \
	index/follower.c index/follower.h \
	index/model/attribute.c index/model/attribute.h \
	index/model/column.c index/model/column.h \
	index/model/constants.c index/model/constants.h \
	index/model/describe.c index/model/describe.h \
	index/model/jvms.c index/model/jvms.h \
	index/model/meanings.c index/model/meanings.h \
	index/model/repeats.c index/model/repeats.h \
	index/model/snapshot.c index/model/snapshot.h \
	index/model/value.c index/model/value.h \
	index/progress.c index/progress.h \
	index/store/blobs.c index/store/blobs.h \
	index/store/block.c index/store/block.h \
	index/store/builder.c index/store/builder.h \
	index/store/cache.c index/store/cache.h \
	index/store/catalog.c index/store/catalog.h \
	index/store/catalog_file.c index/store/catalog_file.h \
	index/store/digest.c index/store/digest.h \
	index/store/directory.c index/store/directory.h \
	index/store/draft.c index/store/draft.h \
	index/store/identity.c index/store/identity.h \
	index/store/interner.c index/store/interner.h \
	index/store/keeper.c index/store/keeper.h \
	index/store/merge.c index/store/merge.h \
	index/store/order.c index/store/order.h \
	index/store/packed.c index/store/packed.h \
	index/store/parcel.c index/store/parcel.h \
	index/store/piles.c index/store/piles.h \
	index/store/roll.c index/store/roll.h \
	index/store/scratch_files.c index/store/scratch_files.h \
	index/store/shelf.c index/store/shelf.h \
	index/store/store.c index/store/store.h \
	index/store/summary.c index/store/summary.h \
	index/store/tables.c index/store/tables.h \
	index/store/writer.c index/store/writer.h \
	index/workspace.c index/workspace.h

libtine_a_SOURCES += index/mistake.c index/mistake.h index/resources.h
libtine_a_SOURCES += index/spelling.c index/spelling.h

embedded_files =
nodist_libtine_a_SOURCES += resources.c
CLEANFILES += resources.c
EXTRA_DIST += scripts/embed $(embedded_files)
resources.c: scripts/embed $(embedded_files) Makefile
	$(AM_V_GEN)$(srcdir)/scripts/embed $(srcdir) $(embedded_files) >$@.new && mv $@.new $@

include index/query/local.mk
include index/sql/local.mk
include index/filter/local.mk
include index/objects/local.mk
include index/pauses/local.mk
include index/profile/local.mk
include index/reports/local.mk
include index/table/local.mk
include index/export/local.mk
include index/compare/local.mk
include index/memory/local.mk
include index/dumps/local.mk
include index/findings/local.mk
