libtine_a_SOURCES += \
	viewer/screen/views/safepoints/tabulate.c viewer/screen/views/safepoints/tabulate.h \
	viewer/screen/views/safepoints.c viewer/screen/views/safepoints.h \
	viewer/screen/views/safepoints/card.c viewer/screen/views/safepoints/card.h \
	viewer/screen/views/safepoints/chart.c viewer/screen/views/safepoints/chart.h \
	viewer/screen/views/safepoints/page.c viewer/screen/views/safepoints/page.h \
	viewer/screen/views/safepoints/panes.c viewer/screen/views/safepoints/panes.h \
	viewer/screen/views/safepoints/phases.c viewer/screen/views/safepoints/phases.h \
	viewer/screen/views/safepoints/state.c viewer/screen/views/safepoints/state.h
