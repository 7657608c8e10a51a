# Tests, as in local.mk.
check_PROGRAMS += tests/unit/compare_test
check_PROGRAMS += tests/screen/comparison_test
tests_screen_comparison_test_SOURCES = tests/screen/comparison_test.c $(sampled_sources)
python_tests += tests/commands/test_diff.py
