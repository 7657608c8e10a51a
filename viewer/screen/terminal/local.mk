libtine_a_SOURCES += \
	viewer/screen/terminal/colours.c viewer/screen/terminal/colours.h \
	viewer/screen/terminal/fallback_terminal.h \
	viewer/screen/terminal/glyphs.c viewer/screen/terminal/glyphs.h \
	viewer/screen/terminal/keyboard.c viewer/screen/terminal/keyboard.h \
	viewer/screen/terminal/keys.c viewer/screen/terminal/keys.h \
	viewer/screen/terminal/modes.c viewer/screen/terminal/modes.h \
	viewer/screen/terminal/terminal.c viewer/screen/terminal/terminal.h \
	viewer/screen/terminal/terminfo.c viewer/screen/terminal/terminfo.h

nodist_libtine_a_SOURCES += fallback_terminal.c
CLEANFILES += fallback_terminal.c
fallback_terminal.c:
	$(AM_V_GEN)entry=$$($(INFOCMP) -0 -q -Q2 xterm-256color) && \
		echo "const char fallback_terminfo[] = \"$${entry##*[[:space:]]}\";" >$@
