# Tests, as in local.mk.
check_PROGRAMS += tests/unit/nesting_test
python_tests += tests/commands/test_export.py
python_tests += tests/commands/test_export_consumers.py
python_tests += tests/commands/test_export_files.py
