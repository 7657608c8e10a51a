AC_INIT([tine], [0.1.0])
AC_CONFIG_SRCDIR([viewer/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O2 -g}"
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_SEARCH_LIBS([log2], [m])

AC_ARG_ENABLE([static], [AS_HELP_STRING([--enable-static],
                                        [build one file that needs no shared library])])
PKG_PROG_PKG_CONFIG
AS_IF([test "$enable_static" = yes], [PKG_CONFIG="$PKG_CONFIG --static"
                                      AC_SUBST([STATIC], [-static])])

AC_CHECK_PROG([INFOCMP], [infocmp], [infocmp])
AS_IF([test -z "$INFOCMP"], [AC_MSG_ERROR([infocmp, which comes with ncurses, is missing])])

PKG_CHECK_MODULES([LIBRARIES], [glib-2.0 >= 2.74 sqlite3 >= 3.40 libpcre2-8 libarchive
                                libxxhash >= 0.8 ncursesw])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
