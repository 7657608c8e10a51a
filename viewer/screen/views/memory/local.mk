libtine_a_SOURCES += \
	viewer/screen/views/memory.c viewer/screen/views/memory.h \
	viewer/screen/views/memory/list_old.c \
	viewer/screen/views/memory/list_usage.c \
	viewer/screen/views/memory/chart.c viewer/screen/views/memory/chart.h \
	viewer/screen/views/memory/history.c viewer/screen/views/memory/history.h \
	viewer/screen/views/memory/listing.c viewer/screen/views/memory/listing.h \
	viewer/screen/views/memory/objects.c viewer/screen/views/memory/objects.h \
	viewer/screen/views/memory/page.c viewer/screen/views/memory/page.h \
	viewer/screen/views/memory/sampled.c viewer/screen/views/memory/sampled.h \
	viewer/screen/views/memory/sheets.c viewer/screen/views/memory/sheets.h
