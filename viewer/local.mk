include viewer/commands/local.mk
include viewer/output/local.mk
include viewer/screen/local.mk
include viewer/user/local.mk

libtine_a_SOURCES += viewer/output/safe_text.c viewer/output/safe_text.h \
	viewer/output/units.c viewer/output/units.h
