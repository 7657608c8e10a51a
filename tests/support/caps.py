"""A cap on the memory of the programs that a test runs."""

import os
import resource
import unittest

ADDRESS_SPACE = 4 << 30
RESIDENT_KIB = 1 << 20


def check_peak(test: unittest.TestCase) -> None:
    test.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, RESIDENT_KIB)


def cap_memory(test: unittest.TestCase) -> None:
    """Until the test ends. AddressSanitizer reserves terabytes, so under it there is no cap."""
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if "ASAN_OPTIONS" not in os.environ and soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, hard))
        test.addCleanup(resource.setrlimit, resource.RLIMIT_AS, (soft, hard))
        test.addCleanup(check_peak, test)
