libtine_a_SOURCES += \
	index/findings/context.c index/findings/context.h \
	index/findings/facts.c index/findings/facts.h \
	index/findings/finding.c index/findings/finding.h \
	index/findings/findings.c index/findings/findings.h \
	index/findings/names.c index/findings/names.h \
	index/findings/reading.c index/findings/reading.h \
	index/findings/sums.c index/findings/sums.h \
	index/findings/wording.c index/findings/wording.h \
	index/findings/rule.h

include index/findings/memory/local.mk
include index/findings/pauses/local.mk
include index/findings/system/local.mk
include index/findings/threads/local.mk
