libtine_a_SOURCES += \
	index/compare/balance.c index/compare/balance.h \
	index/compare/blame.c index/compare/blame.h \
	index/compare/comparison.c index/compare/comparison.h \
	index/compare/difference.c index/compare/difference.h \
	index/compare/difference_files.c \
	index/compare/draft.c index/compare/draft.h \
	index/compare/evidence.c index/compare/evidence.h \
	index/compare/extent.c index/compare/extent.h \
	index/compare/flag_changes.c \
	index/compare/gate.c index/compare/gate.h \
	index/compare/gather.c index/compare/gather.h \
	index/compare/names.c index/compare/names.h \
	index/compare/pause_changes.c \
	index/compare/sample_changes.c \
	index/compare/settings.c index/compare/settings.h \
	index/compare/wording.c index/compare/wording.h
