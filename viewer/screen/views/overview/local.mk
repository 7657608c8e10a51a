libtine_a_SOURCES += \
	viewer/screen/views/overview.c viewer/screen/views/overview.h
