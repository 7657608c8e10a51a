libtine_a_SOURCES += \
	parser/text/reader.c parser/text/reader.h
