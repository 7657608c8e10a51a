libtine_a_SOURCES += \
	viewer/screen/stacks.c viewer/screen/stacks.h
