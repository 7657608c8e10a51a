libtine_a_SOURCES += \
	parser/text/piece.c parser/text/piece.h \
	parser/text/plain.c parser/text/plain.h \
	parser/text/reader.c parser/text/reader.h \
	parser/text/span.h
