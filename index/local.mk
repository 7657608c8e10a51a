libtine_a_SOURCES += \
	index/follower.c index/follower.h \
	index/mistake.c index/mistake.h \
	index/progress.c index/progress.h \
	index/resources.h \
	index/secrets.c index/secrets.h \
	index/spelling.c index/spelling.h \
	index/workers.c index/workers.h \
	index/workspace.c index/workspace.h

embedded_files =
nodist_libtine_a_SOURCES += resources.c
CLEANFILES += resources.c
EXTRA_DIST += scripts/embed $(embedded_files)
resources.c: scripts/embed $(embedded_files) Makefile
	$(AM_V_GEN)$(srcdir)/scripts/embed $(srcdir) $(embedded_files) >$@.new && mv $@.new $@

include index/compare/local.mk
include index/dumps/local.mk
include index/export/local.mk
include index/filter/local.mk
include index/findings/local.mk
include index/ingest/local.mk
include index/memory/local.mk
include index/model/local.mk
include index/objects/local.mk
include index/pauses/local.mk
include index/profile/local.mk
include index/query/local.mk
include index/reports/local.mk
include index/sql/local.mk
include index/store/local.mk
include index/table/local.mk
