libtine_a_SOURCES += \
	viewer/user/bookmarks.c viewer/user/bookmarks.h \
	viewer/user/config_file.c viewer/user/config_file.h \
	viewer/user/document.c viewer/user/document.h \
	viewer/user/history.c viewer/user/history.h \
	viewer/user/marks.c viewer/user/marks.h
