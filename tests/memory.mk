# Tests, as in local.mk.
check_PROGRAMS += tests/screen/stacks_test
check_PROGRAMS += tests/unit/dumps_test
check_PROGRAMS += tests/unit/memory_test
python_tests += tests/commands/test_memory_findings.py
check_PROGRAMS += tests/screen/every_view_test
check_PROGRAMS += tests/screen/sharing_test
check_PROGRAMS += tests/unit/java_names_test
python_tests += tests/commands/test_views.py
