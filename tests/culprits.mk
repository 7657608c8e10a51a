# Tests, as in local.mk.
python_tests += tests/commands/test_incidents.py
python_tests += tests/commands/test_thread_findings.py
