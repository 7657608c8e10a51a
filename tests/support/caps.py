"""A cap on the memory of the programs that a test runs."""

import os
import resource
import unittest

ADDRESS_SPACE = 4 << 30


def cap_memory(test: unittest.TestCase) -> None:
    """Until the test ends. AddressSanitizer reserves terabytes, so under it there is no cap."""
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if "ASAN_OPTIONS" not in os.environ and soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, hard))
        test.addCleanup(resource.setrlimit, resource.RLIMIT_AS, (soft, hard))
