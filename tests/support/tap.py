"""usage: tap.py FILE [WORD...]. Runs a unittest file, or its tests so named, and prints TAP."""

import importlib
import sys
import unittest
from pathlib import Path


class TapResult(unittest.TestResult):
    """Prints one line for each test, however many subtests it has."""

    def __init__(self) -> None:
        super().__init__()
        self.lines = 0
        self.has_failed = False

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        self.report(test.id())

    def report(self, name: str) -> None:
        """Reports, and then forgets, all that has happened since the previous line."""
        problems = self.errors + self.failures
        self.lines += 1
        self.has_failed |= bool(problems)
        skip = f" # SKIP {self.skipped[0][1]}" if self.skipped and not problems else ""
        print(f"{'not ok' if problems else 'ok'} {self.lines} {name}{skip}")
        for test, traceback in problems:
            for line in [str(test), *traceback.splitlines()]:
                print(f"# {line}")
        sys.stdout.flush()
        self.errors, self.failures, self.skipped = [], [], []

    def startTest(self, test: unittest.TestCase) -> None:
        self.report_fixtures()
        super().startTest(test)

    def report_fixtures(self) -> None:
        """A class's or module's set-up fails, or skips, between tests."""
        if self.errors or self.skipped:
            self.report(str((self.errors + self.skipped)[0][0]))


def main(path: Path, words: list[str]) -> int:
    sys.path.insert(0, str(path.resolve().parent))
    module = importlib.import_module(path.stem)
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in words] or None
    result = TapResult()
    loader.loadTestsFromModule(module).run(result)
    result.report_fixtures()
    print(f"1..{result.lines}")
    return int(result.has_failed or result.lines == 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
