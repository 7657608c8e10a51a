libtine_a_SOURCES += \
	index/findings/pauses/rules.c
