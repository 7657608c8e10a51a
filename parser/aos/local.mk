libtine_a_SOURCES += \
	parser/aos/emitter.c parser/aos/emitter.h \
	parser/aos/file.c parser/aos/file.h \
	parser/aos/grammar.c parser/aos/grammar.h \
	parser/aos/ledger.c parser/aos/ledger.h \
	parser/aos/lines.c parser/aos/lines.h \
	parser/aos/method.c parser/aos/method.h \
	parser/aos/reader.c parser/aos/reader.h \
	parser/aos/record.c parser/aos/record.h \
	parser/aos/template.c parser/aos/template.h
