libtine_a_SOURCES += \
	viewer/screen/overlays/comparison.c viewer/screen/overlays/comparison.h \
	viewer/screen/overlays/comparison/draw.c \
	viewer/screen/overlays/comparison/panel.h \
	viewer/screen/overlays/covers.c viewer/screen/overlays/covers.h \
	viewer/screen/overlays/filter_prompt.c viewer/screen/overlays/filter_prompt.h \
	viewer/screen/overlays/help.c viewer/screen/overlays/help.h \
	viewer/screen/overlays/saved_list.c viewer/screen/overlays/saved_list.h \
	viewer/screen/overlays/saving.c viewer/screen/overlays/saving.h \
	viewer/screen/overlays/sharing.c viewer/screen/overlays/sharing.h \
	viewer/screen/overlays/stacks.c viewer/screen/overlays/stacks.h \
	viewer/screen/overlays/stacks/browser.h \
	viewer/screen/overlays/stacks/draw.c \
	viewer/screen/overlays/stacks/report.c viewer/screen/overlays/stacks/report.h \
	viewer/screen/overlays/stacks/tabulate.c viewer/screen/overlays/stacks/tabulate.h \
	viewer/screen/overlays/theme_picker.c viewer/screen/overlays/theme_picker.h
