libtine_a_SOURCES += \
	parser/tuningfork/chunks.c parser/tuningfork/chunks.h \
	parser/tuningfork/edges.c parser/tuningfork/edges.h \
	parser/tuningfork/events.c parser/tuningfork/events.h \
	parser/tuningfork/feed.c parser/tuningfork/feed.h \
	parser/tuningfork/pairing.c parser/tuningfork/pairing.h \
	parser/tuningfork/reader.c parser/tuningfork/reader.h \
	parser/tuningfork/survey.c parser/tuningfork/survey.h \
	parser/tuningfork/types.c parser/tuningfork/types.h
