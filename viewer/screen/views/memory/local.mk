libtine_a_SOURCES += \
	viewer/screen/views/memory.c viewer/screen/views/memory.h \
	viewer/screen/views/memory/chart.c viewer/screen/views/memory/chart.h \
	viewer/screen/views/memory/sheets.c viewer/screen/views/memory/sheets.h
