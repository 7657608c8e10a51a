libtine_a_SOURCES += \
	parser/text/plain.c parser/text/plain.h \
	parser/text/reader.c parser/text/reader.h
