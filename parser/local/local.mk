libtine_a_SOURCES += \
	parser/local/jvms.c parser/local/jvms.h \
	parser/local/linux.c parser/local/linux.h \
	parser/local/peek.c parser/local/peek.h
