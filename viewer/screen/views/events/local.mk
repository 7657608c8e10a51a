libtine_a_SOURCES += \
	viewer/screen/views/events/tabulate.c viewer/screen/views/events/tabulate.h \
	viewer/screen/views/events.c viewer/screen/views/events.h \
	viewer/screen/views/events/cells.c viewer/screen/views/events/cells.h \
	viewer/screen/views/events/choose.c viewer/screen/views/events/choose.h \
	viewer/screen/views/events/details.c viewer/screen/views/events/details.h \
	viewer/screen/views/events/empty.c viewer/screen/views/events/empty.h \
	viewer/screen/views/events/grouped.c viewer/screen/views/events/grouped.h \
	viewer/screen/views/events/lines.c viewer/screen/views/events/lines.h \
	viewer/screen/views/events/rows.c viewer/screen/views/events/rows.h \
	viewer/screen/views/events/saved.c viewer/screen/views/events/saved.h \
	viewer/screen/views/events/state.c viewer/screen/views/events/state.h \
	viewer/screen/views/events/types.c viewer/screen/views/events/types.h \
	viewer/screen/views/events/window.c viewer/screen/views/events/window.h
