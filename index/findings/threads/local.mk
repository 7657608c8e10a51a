libtine_a_SOURCES += \
	index/findings/threads/rules.c
