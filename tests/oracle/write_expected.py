"""Prints the oracle's events for all the chunks of a recording as one JSON document.

Each event keeps the text that `jfr` gave it.
"""

import argparse
import sys
from pathlib import Path

from jfr_chunks import read_chunks
from jfr_oracle import Oracle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--java-home", type=Path, required=True)
    parser.add_argument("file", type=Path)
    options = parser.parse_args()
    oracle = Oracle(options.java_home)
    events = (event.text for chunk in read_chunks(options.file) for event in oracle.events(chunk))
    sys.stdout.write('{\n  "recording": {\n    "events": [' + ", ".join(events) + "]\n  }\n}\n")


if __name__ == "__main__":
    main()
