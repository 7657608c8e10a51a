libtine_a_SOURCES += \
	index/findings/system/rules.c
