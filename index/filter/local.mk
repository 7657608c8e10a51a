libtine_a_SOURCES += \
	index/filter/band.c index/filter/band.h \
	index/filter/check.c \
	index/filter/complete.c index/filter/complete.h \
	index/filter/filter.c index/filter/filter.h \
	index/filter/judge.c index/filter/judge.h \
	index/filter/matching.c index/filter/matching.h \
	index/filter/parse.c \
	index/filter/pattern.c index/filter/pattern.h \
	index/filter/plan.c index/filter/plan.h \
	index/filter/quantity.c index/filter/quantity.h \
	index/filter/sieve.c index/filter/sieve.h \
	index/filter/spell.c \
	index/filter/subject.c index/filter/subject.h \
	index/filter/token.c index/filter/token.h \
	index/filter/tree.h
