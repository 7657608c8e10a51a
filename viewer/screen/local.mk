libtine_a_SOURCES += \
	viewer/screen/actions.c viewer/screen/actions.h \
	viewer/screen/app.c viewer/screen/app.h \
	viewer/screen/canvas.c viewer/screen/canvas.h \
	viewer/screen/chrome.c viewer/screen/chrome.h \
	viewer/screen/colours.c viewer/screen/colours.h \
	viewer/screen/config.c viewer/screen/config.h \
	viewer/screen/filter_prompt.c viewer/screen/filter_prompt.h \
	viewer/screen/focus.c viewer/screen/focus.h \
	viewer/screen/global_actions.c viewer/screen/global_actions.h \
	viewer/screen/glyphs.c viewer/screen/glyphs.h \
	viewer/screen/help.c viewer/screen/help.h \
	viewer/screen/indexer.c viewer/screen/indexer.h \
	viewer/screen/jobs.c viewer/screen/jobs.h \
	viewer/screen/keyboard.c viewer/screen/keyboard.h \
	viewer/screen/keys.c viewer/screen/keys.h \
	viewer/screen/modes.c viewer/screen/modes.h \
	viewer/screen/mouse.c viewer/screen/mouse.h \
	viewer/screen/live.c viewer/screen/live.h \
	viewer/screen/saved_list.c viewer/screen/saved_list.h \
	viewer/screen/saving.c viewer/screen/saving.h \
	viewer/screen/screen.c viewer/screen/screen.h \
	viewer/screen/start.c viewer/screen/start.h \
	viewer/screen/terminal.c viewer/screen/terminal.h \
	viewer/screen/terminfo.c viewer/screen/terminfo.h \
	viewer/screen/theme.c viewer/screen/theme.h \
	viewer/screen/theme_picker.c viewer/screen/theme_picker.h \
	viewer/screen/view.h \
	viewer/screen/views.c \
	viewer/screen/views/event_card.c viewer/screen/views/event_card.h \
	viewer/screen/views/lane_list.c viewer/screen/views/lane_list.h \
	viewer/screen/views/lanes.c viewer/screen/views/lanes.h \
	viewer/screen/views/query.c viewer/screen/views/query.h \
	viewer/screen/views/query_draw.c \
	viewer/screen/views/query_editor.c \
	viewer/screen/views/query_pickers.c \
	viewer/screen/views/query_rows.c viewer/screen/views/query_rows.h \
	viewer/screen/views/query_state.h \
	viewer/screen/views/threads.c viewer/screen/views/threads.h \
	viewer/screen/views/oscilloscope.c viewer/screen/views/oscilloscope.h \
	viewer/screen/views/oscilloscope_draw.c \
	viewer/screen/views/timeline.c viewer/screen/views/timeline.h \
	viewer/screen/views/timeline_draw.c \
	viewer/screen/views/timeline_state.h \
	viewer/screen/widgets/editor.c viewer/screen/widgets/editor.h \
	viewer/screen/widgets/grid.c viewer/screen/widgets/grid.h \
	viewer/screen/widgets/hints.c viewer/screen/widgets/hints.h \
	viewer/screen/widgets/histogram.c viewer/screen/widgets/histogram.h \
	viewer/screen/widgets/list.c viewer/screen/widgets/list.h \
	viewer/screen/widgets/pager.c viewer/screen/widgets/pager.h \
	viewer/screen/widgets/picker.c viewer/screen/widgets/picker.h \
	viewer/screen/widgets/prompt.c viewer/screen/widgets/prompt.h \
	viewer/screen/widgets/questions.c viewer/screen/widgets/questions.h \
	viewer/screen/widgets/ruler.c viewer/screen/widgets/ruler.h

embedded_files += themes/default.ini themes/dark.ini themes/light.ini \
	themes/high-contrast.ini themes/colour-blind.ini

libtine_a_SOURCES += viewer/screen/fallback_terminal.h
nodist_libtine_a_SOURCES += fallback_terminal.c
CLEANFILES += fallback_terminal.c
fallback_terminal.c:
	$(AM_V_GEN)entry=$$($(INFOCMP) -0 -q -Q2 xterm-256color) && \
		echo "const char fallback_terminfo[] = \"$${entry##*[[:space:]]}\";" >$@

include viewer/screen/views/events/local.mk
include viewer/screen/views/safepoints/local.mk
include viewer/screen/comparison/local.mk
include viewer/screen/stacks/local.mk
include viewer/screen/views/flame/local.mk
include viewer/screen/views/memory/local.mk
include viewer/screen/views/overview/local.mk
