check_PROGRAMS += tests/unit/follow_test
tests_unit_follow_test_SOURCES = tests/unit/follow_test.c tests/support/growth.c tests/support/growth.h
check_PROGRAMS += tests/screen/live_test
tests_screen_live_test_SOURCES = tests/screen/live_test.c tests/support/growth.c tests/support/growth.h
python_tests += tests/commands/test_follow.py
