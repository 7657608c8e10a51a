sampled_sources = tests/support/sampled.c tests/support/sampled.h

check_PROGRAMS += tests/unit/flame_test
tests_unit_flame_test_SOURCES = tests/unit/flame_test.c $(sampled_sources)

check_PROGRAMS += tests/screen/flame_view_test
tests_screen_flame_view_test_SOURCES = tests/screen/flame_view_test.c $(sampled_sources)

check_PROGRAMS += tests/unit/theme_test
check_PROGRAMS += tests/unit/config_test
check_PROGRAMS += tests/screen/any_terminal_test
tests_screen_any_terminal_test_SOURCES = tests/screen/any_terminal_test.c $(sampled_sources)
check_PROGRAMS += tests/screen/mouse_test

python_tests += tests/commands/test_terminal_bytes.py
