libtine_a_SOURCES += \
	viewer/screen/comparison.c viewer/screen/comparison.h \
	viewer/screen/comparison/draw.c viewer/screen/comparison/panel.h
