libtine_a_SOURCES += \
	viewer/commands/bookmark.c \
	viewer/commands/cache.c \
	viewer/commands/command.c viewer/commands/command.h \
	viewer/commands/diff.c \
	viewer/commands/export.c \
	viewer/commands/findings.c \
	viewer/commands/following.c viewer/commands/following.h \
	viewer/commands/help.c viewer/commands/help.h \
	viewer/commands/index.c \
	viewer/commands/invocation.c viewer/commands/invocation.h \
	viewer/commands/nearby.c viewer/commands/nearby.h \
	viewer/commands/options.c viewer/commands/options.h \
	viewer/commands/print.c \
	viewer/commands/replay.c viewer/commands/replay.h \
	viewer/commands/report.c \
	viewer/commands/selecting.c viewer/commands/selecting.h \
	viewer/commands/sql.c \
	viewer/commands/summary.c \
	viewer/commands/view.c
