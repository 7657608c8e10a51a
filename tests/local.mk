# Every test speaks TAP. To add one, add a line to one of the two lists.

# C tests: NAME is built from NAME.c.
check_PROGRAMS += tests/screen/any_terminal_test
check_PROGRAMS += tests/screen/bookmarks_test
check_PROGRAMS += tests/screen/comparison_test
check_PROGRAMS += tests/screen/events_view_test
check_PROGRAMS += tests/screen/every_view_test
check_PROGRAMS += tests/screen/filter_prompt_test
check_PROGRAMS += tests/screen/flame_view_test
check_PROGRAMS += tests/screen/lanes_view_test
check_PROGRAMS += tests/screen/live_test
check_PROGRAMS += tests/screen/memory_view_test
check_PROGRAMS += tests/screen/mouse_test
check_PROGRAMS += tests/screen/oscilloscope_test
check_PROGRAMS += tests/screen/overview_test
check_PROGRAMS += tests/screen/query_test
check_PROGRAMS += tests/screen/random_keys_test
check_PROGRAMS += tests/screen/safepoints_view_test
check_PROGRAMS += tests/screen/sharing_test
check_PROGRAMS += tests/screen/stacks_test
check_PROGRAMS += tests/screen/survey_test
check_PROGRAMS += tests/unit/cache_test
check_PROGRAMS += tests/unit/compare_test
check_PROGRAMS += tests/unit/config_test
check_PROGRAMS += tests/unit/dumps_test
check_PROGRAMS += tests/unit/filter_property_test
check_PROGRAMS += tests/unit/filter_test
check_PROGRAMS += tests/unit/flame_test
check_PROGRAMS += tests/unit/follow_test
check_PROGRAMS += tests/unit/fuzz_cases_test
check_PROGRAMS += tests/unit/input_test
check_PROGRAMS += tests/unit/java_names_test
check_PROGRAMS += tests/unit/jfr_damage_test
check_PROGRAMS += tests/unit/jfr_model_test
check_PROGRAMS += tests/unit/jfr_oddities_test
check_PROGRAMS += tests/unit/lanes_test
check_PROGRAMS += tests/unit/memory_test
check_PROGRAMS += tests/unit/nesting_test
check_PROGRAMS += tests/unit/packing_test
check_PROGRAMS += tests/unit/pauses_test
check_PROGRAMS += tests/unit/quantiles_test
check_PROGRAMS += tests/unit/secrets_test
check_PROGRAMS += tests/unit/sql_property_test
check_PROGRAMS += tests/unit/sql_test
check_PROGRAMS += tests/unit/table_test
check_PROGRAMS += tests/unit/theme_test
check_PROGRAMS += tests/unit/walk_test

# Python tests.
python_tests += tests/commands/test_aos.py
python_tests += tests/commands/test_bookmark.py
python_tests += tests/commands/test_diff.py
python_tests += tests/commands/test_export.py
python_tests += tests/commands/test_export_consumers.py
python_tests += tests/commands/test_export_files.py
python_tests += tests/commands/test_faults.py
python_tests += tests/commands/test_feeds.py
python_tests += tests/commands/test_filter.py
python_tests += tests/commands/test_findings.py
python_tests += tests/commands/test_follow.py
python_tests += tests/commands/test_formats.py
python_tests += tests/commands/test_gctrace.py
python_tests += tests/commands/test_incidents.py
python_tests += tests/commands/test_inputs.py
python_tests += tests/commands/test_jvms.py
python_tests += tests/commands/test_legacy.py
python_tests += tests/commands/test_limits.py
python_tests += tests/commands/test_logs.py
python_tests += tests/commands/test_manual.py
python_tests += tests/commands/test_manual_files.py
python_tests += tests/commands/test_memory_findings.py
python_tests += tests/commands/test_mutations.py
python_tests += tests/commands/test_nearby.py
python_tests += tests/commands/test_pauses.py
python_tests += tests/commands/test_print.py
python_tests += tests/commands/test_producers.py
python_tests += tests/commands/test_questions.py
python_tests += tests/commands/test_repeats.py
python_tests += tests/commands/test_reports.py
python_tests += tests/commands/test_samples.py
python_tests += tests/commands/test_sql_tables.py
python_tests += tests/commands/test_summary.py
python_tests += tests/commands/test_system_findings.py
python_tests += tests/commands/test_terminal.py
python_tests += tests/commands/test_terminal_bytes.py
python_tests += tests/commands/test_thread_findings.py
python_tests += tests/commands/test_usage.py
python_tests += tests/commands/test_views.py
python_tests += tests/commands/test_wrappers.py

# Helpers that the C tests share. Each test links only those that it uses.
check_LIBRARIES = tests/libsupport.a
tests_libsupport_a_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_ROOT='"$(abs_top_srcdir)"'
tests_libsupport_a_SOURCES = tests/support/traces.c tests/support/traces.h
tests_libsupport_a_SOURCES += tests/support/viewer.c tests/support/viewer.h
tests_libsupport_a_SOURCES += tests/support/invention.c tests/support/invention.h
tests_libsupport_a_SOURCES += tests/support/recorder.c tests/support/recorder.h
tests_libsupport_a_SOURCES += tests/support/growth.c tests/support/growth.h
tests_libsupport_a_SOURCES += tests/support/sampled.c tests/support/sampled.h
tests_libsupport_a_SOURCES += tests/fuzz/parsers.c tests/fuzz/targets.c tests/fuzz/targets.h
tests_libsupport_a_SOURCES += tests/support/transcript.c tests/support/transcript.h

# Benchmarks, which are built only on request.
EXTRA_PROGRAMS += tests/bench/viewer_latency

# For scripts/check-races, which links the annotations into the other tests too.
EXTRA_PROGRAMS += tests/races/planted
EXTRA_tests_races_planted_SOURCES = tests/races/annotations.c

# For scripts/fuzz, which builds them with clang.
EXTRA_PROGRAMS += tests/fuzz/fuzzer tests/fuzz/invent_recording
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer

CLEANFILES += $(EXTRA_PROGRAMS)
TESTS = $(check_PROGRAMS) $(python_tests)
EXTRA_DIST += $(python_tests)

TEST_EXTENSIONS = .py
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = python3 -B $(top_srcdir)/tests/support/tap.py
AM_TESTS_ENVIRONMENT = TINE='$(abs_top_builddir)/tine'; export TINE;
