libtine_a_SOURCES += \
	viewer/screen/comparison.c viewer/screen/comparison.h
