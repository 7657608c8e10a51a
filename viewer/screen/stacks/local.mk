libtine_a_SOURCES += \
	viewer/screen/address.c viewer/screen/address.h \
	viewer/screen/narrowing.c viewer/screen/narrowing.h \
	viewer/screen/sharing.c viewer/screen/sharing.h \
	viewer/screen/views/threads_table.c viewer/screen/views/threads_table.h \
	viewer/screen/stacks.c viewer/screen/stacks.h \
	viewer/screen/stacks/browser.h \
	viewer/screen/stacks/draw.c \
	viewer/screen/stacks/report.c viewer/screen/stacks/report.h
