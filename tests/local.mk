# Every test speaks TAP. To add one, add a line to one of the two lists.

# C tests: NAME is built from NAME.c.
check_PROGRAMS += tests/screen/query_test
check_PROGRAMS += tests/unit/filter_property_test
check_PROGRAMS += tests/unit/filter_test
check_PROGRAMS += tests/screen/bookmarks_test
check_PROGRAMS += tests/screen/filter_prompt_test
check_PROGRAMS += tests/unit/cache_test
check_PROGRAMS += tests/unit/input_test
check_PROGRAMS += tests/unit/jfr_damage_test
check_PROGRAMS += tests/unit/jfr_model_test
check_PROGRAMS += tests/unit/jfr_oddities_test
check_PROGRAMS += tests/unit/packing_test
check_PROGRAMS += tests/unit/pauses_test
check_PROGRAMS += tests/unit/quantiles_test
check_PROGRAMS += tests/unit/secrets_test
check_PROGRAMS += tests/unit/sql_property_test
check_PROGRAMS += tests/unit/sql_test
check_PROGRAMS += tests/unit/table_test
check_PROGRAMS += tests/unit/walk_test
check_PROGRAMS += tests/unit/lanes_test
check_PROGRAMS += tests/screen/events_view_test
check_PROGRAMS += tests/screen/lanes_view_test
check_PROGRAMS += tests/screen/oscilloscope_test
check_PROGRAMS += tests/screen/safepoints_view_test
check_PROGRAMS += tests/screen/memory_view_test
check_PROGRAMS += tests/screen/random_keys_test

# Python tests: python_tests += tests/commands/test_NAME.py
python_tests += tests/commands/test_logs.py
python_tests += tests/commands/test_gctrace.py
python_tests += tests/commands/test_pauses.py
python_tests += tests/commands/test_bookmark.py
python_tests += tests/commands/test_feeds.py
python_tests += tests/commands/test_filter.py
python_tests += tests/commands/test_questions.py
python_tests += tests/commands/test_reports.py
python_tests += tests/commands/test_sql_tables.py
python_tests += tests/commands/test_formats.py
python_tests += tests/commands/test_aos.py
python_tests += tests/commands/test_inputs.py
python_tests += tests/commands/test_jvms.py
python_tests += tests/commands/test_print.py
python_tests += tests/commands/test_summary.py
python_tests += tests/commands/test_usage.py
python_tests += tests/commands/test_terminal.py
python_tests += tests/commands/test_manual_files.py
python_tests += tests/commands/test_nearby.py
python_tests += tests/commands/test_manual.py
python_tests += tests/commands/test_samples.py

include tests/flame.mk
include tests/export.mk
include tests/diff.mk
include tests/memory.mk
include tests/findings.mk
include tests/culprits.mk
include tests/follow.mk
include tests/formats.mk

# Helpers that the C tests share. Each test links only those that it uses.
check_LIBRARIES = tests/libsupport.a
tests_libsupport_a_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_ROOT='"$(abs_top_srcdir)"'
tests_libsupport_a_SOURCES = tests/support/traces.c tests/support/traces.h
tests_libsupport_a_SOURCES += tests/support/viewer.c tests/support/viewer.h
tests_libsupport_a_SOURCES += tests/support/invention.c tests/support/invention.h
tests_libsupport_a_SOURCES += tests/support/recorder.c tests/support/recorder.h
tests_libsupport_a_SOURCES += tests/support/transcript.c tests/support/transcript.h

# Benchmarks, which are built only on request.
EXTRA_PROGRAMS += tests/bench/viewer_latency

CLEANFILES += $(EXTRA_PROGRAMS)
TESTS = $(check_PROGRAMS) $(python_tests)
EXTRA_DIST += $(python_tests)

TEST_EXTENSIONS = .py
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = python3 -B $(top_srcdir)/tests/support/tap.py
AM_TESTS_ENVIRONMENT = TINE='$(abs_top_builddir)/tine'; export TINE;
