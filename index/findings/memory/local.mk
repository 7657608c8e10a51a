libtine_a_SOURCES += \
	index/findings/memory/rules.c
