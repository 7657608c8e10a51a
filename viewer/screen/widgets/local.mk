libtine_a_SOURCES += \
	viewer/screen/widgets/editor.c viewer/screen/widgets/editor.h \
	viewer/screen/widgets/grid.c viewer/screen/widgets/grid.h \
	viewer/screen/widgets/hints.c viewer/screen/widgets/hints.h \
	viewer/screen/widgets/histogram.c viewer/screen/widgets/histogram.h \
	viewer/screen/widgets/list.c viewer/screen/widgets/list.h \
	viewer/screen/widgets/pager.c viewer/screen/widgets/pager.h \
	viewer/screen/widgets/pane_tab.c viewer/screen/widgets/pane_tab.h \
	viewer/screen/widgets/picker.c viewer/screen/widgets/picker.h \
	viewer/screen/widgets/prompt.c viewer/screen/widgets/prompt.h \
	viewer/screen/widgets/questions.c viewer/screen/widgets/questions.h \
	viewer/screen/widgets/ruler.c viewer/screen/widgets/ruler.h
