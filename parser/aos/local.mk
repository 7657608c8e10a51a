libtine_a_SOURCES += \
	parser/aos/file.c parser/aos/file.h \
	parser/aos/grammar.c parser/aos/grammar.h \
	parser/aos/history.c parser/aos/history.h \
	parser/aos/method.c parser/aos/method.h \
	parser/aos/output.c parser/aos/output.h \
	parser/aos/pattern.c parser/aos/pattern.h \
	parser/aos/reader.c parser/aos/reader.h \
	parser/aos/record.c parser/aos/record.h
