libtine_a_SOURCES += \
	viewer/screen/stacks.c viewer/screen/stacks.h \
	viewer/screen/stacks/browser.h \
	viewer/screen/stacks/draw.c \
	viewer/screen/stacks/report.c viewer/screen/stacks/report.h
