# Tests, as in local.mk.
check_PROGRAMS += tests/screen/overview_test
python_tests += tests/commands/test_findings.py
python_tests += tests/commands/test_system_findings.py
