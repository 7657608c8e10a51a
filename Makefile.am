# One non-recursive build. Each folder lists its own files in a local.mk.

# The libraries' headers count as the system's, so that the warnings are about our code alone.
library_flags = `echo $(LIBRARIES_CFLAGS) | sed 's/-I/-isystem /g'`
AM_CPPFLAGS = -I$(srcdir) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DXXH_INLINE_ALL $(library_flags)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings $(WERROR)
ARFLAGS = cr

bin_PROGRAMS = tine
tine_SOURCES = viewer/main.c
noinst_LIBRARIES = libtine.a
libtine_a_SOURCES =
nodist_libtine_a_SOURCES =
tine_LDADD = libtine.a $(LIBRARIES_LIBS)
tine_LDFLAGS = $(STATIC)

LDADD = tests/libsupport.a libtine.a $(LIBRARIES_LIBS)
check_PROGRAMS =
EXTRA_PROGRAMS =
python_tests =
CLEANFILES =
EXTRA_DIST = .ci .clang-format .clang-tidy .flake8 LICENSE docs sample scripts tests

include parser/local.mk
include index/local.mk
include viewer/local.mk
include viewer/manual/local.mk
include tests/local.mk

# The tests folder is packed whole, so what was built in it is taken out again.
dist-hook:
	cd $(distdir) && rm -f $(check_PROGRAMS) $(check_LIBRARIES) $(EXTRA_PROGRAMS) $(TEST_LOGS)
	find $(distdir)/tests \( -name '*.o' -o -name '*.trs' -o -name .deps -o -name .dirstamp \
		-o -name __pycache__ \) -prune -exec rm -rf {} +

# For scripts/lint. Inlining xxHash would have it analysed again in each file that uses it.
.PHONY: tidy
tidy:
	cd $(srcdir) && clang-tidy --quiet $(FILE) -- -I. $(DEFS) $(tests_libsupport_a_CPPFLAGS) \
		-UXXH_INLINE_ALL -std=gnu11 -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=20000
