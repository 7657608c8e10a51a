# Tests, as in local.mk.
python_tests += tests/commands/test_faults.py
python_tests += tests/commands/test_mutations.py
python_tests += tests/commands/test_repeats.py
python_tests += tests/commands/test_legacy.py
python_tests += tests/commands/test_wrappers.py

fuzz_sources = tests/fuzz/parsers.c tests/fuzz/targets.c tests/fuzz/targets.h

check_PROGRAMS += tests/unit/fuzz_cases_test
tests_unit_fuzz_cases_test_SOURCES = tests/unit/fuzz_cases_test.c $(fuzz_sources)

check_PROGRAMS += tests/screen/survey_test
tests_screen_survey_test_SOURCES = tests/screen/survey_test.c $(fuzz_sources)

# For scripts/check-races, which links the annotations into the other tests too.
EXTRA_PROGRAMS += tests/races/planted
EXTRA_tests_races_planted_SOURCES = tests/races/annotations.c

# For scripts/fuzz, which builds them with clang.
EXTRA_PROGRAMS += tests/fuzz/fuzzer tests/fuzz/invent_recording
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(fuzz_sources)
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
