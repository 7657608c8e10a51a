libtine_a_SOURCES += \
	viewer/screen/views/overview.c viewer/screen/views/overview.h \
	viewer/screen/views/overview/cards.c viewer/screen/views/overview/cards.h \
	viewer/screen/views/overview/identity.c viewer/screen/views/overview/identity.h
