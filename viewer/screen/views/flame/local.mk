libtine_a_SOURCES += \
	viewer/screen/views/flame/tabulate.c viewer/screen/views/flame/tabulate.h \
	viewer/screen/views/flame.c viewer/screen/views/flame.h \
	viewer/screen/views/flame/boxes.c viewer/screen/views/flame/boxes.h \
	viewer/screen/views/flame/calls_pane.c \
	viewer/screen/views/flame/choices.c viewer/screen/views/flame/choices.h \
	viewer/screen/views/flame/graph.c viewer/screen/views/flame/graph.h \
	viewer/screen/views/flame/graph_pane.c viewer/screen/views/flame/graph_pane.h \
	viewer/screen/views/flame/heat_pane.c viewer/screen/views/flame/heat_pane.h \
	viewer/screen/views/flame/methods_pane.c \
	viewer/screen/views/flame/names.c viewer/screen/views/flame/names.h \
	viewer/screen/views/flame/questions.c viewer/screen/views/flame/questions.h \
	viewer/screen/views/flame/saved.c viewer/screen/views/flame/saved.h \
	viewer/screen/views/flame/state.h \
	viewer/screen/views/flame/subject.c viewer/screen/views/flame/subject.h \
	viewer/screen/views/flame/tables.h
