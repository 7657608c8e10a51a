# Tests, as in local.mk.
python_tests += tests/commands/test_incidents.py
python_tests += tests/commands/test_thread_findings.py
python_tests += tests/commands/test_limits.py
python_tests += tests/commands/test_producers.py
