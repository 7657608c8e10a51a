libtine_a_SOURCES += \
	viewer/screen/views/flame.c viewer/screen/views/flame.h
