libtine_a_SOURCES += \
	viewer/screen/views/flame.c viewer/screen/views/flame.h \
	viewer/screen/views/flame/boxes.c viewer/screen/views/flame/boxes.h \
	viewer/screen/views/flame/graph.c viewer/screen/views/flame/graph.h \
	viewer/screen/views/flame/names.c viewer/screen/views/flame/names.h
