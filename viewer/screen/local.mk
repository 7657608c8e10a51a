libtine_a_SOURCES += \
	viewer/screen/actions.c viewer/screen/actions.h \
	viewer/screen/address.c viewer/screen/address.h \
	viewer/screen/app.c viewer/screen/app.h \
	viewer/screen/canvas.c viewer/screen/canvas.h \
	viewer/screen/chrome.c viewer/screen/chrome.h \
	viewer/screen/config.c viewer/screen/config.h \
	viewer/screen/focus.c viewer/screen/focus.h \
	viewer/screen/global_actions.c viewer/screen/global_actions.h \
	viewer/screen/indexer.c viewer/screen/indexer.h \
	viewer/screen/jobs.c viewer/screen/jobs.h \
	viewer/screen/live.c viewer/screen/live.h \
	viewer/screen/mouse.c viewer/screen/mouse.h \
	viewer/screen/narrowing.c viewer/screen/narrowing.h \
	viewer/screen/screen.c viewer/screen/screen.h \
	viewer/screen/settings.c viewer/screen/settings.h \
	viewer/screen/start.c viewer/screen/start.h \
	viewer/screen/theme.c viewer/screen/theme.h \
	viewer/screen/view.h \
	viewer/screen/views.c

embedded_files += themes/default.ini themes/dark.ini themes/light.ini \
	themes/high-contrast.ini themes/colour-blind.ini

include viewer/screen/overlays/local.mk
include viewer/screen/terminal/local.mk
include viewer/screen/views/local.mk
include viewer/screen/widgets/local.mk
