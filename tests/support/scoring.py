"""Restages incidents, and checks the findings against what was staged."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import staging
from harness import TINE

Facts = dict[str, Any]
CULPRIT = ("thread", "method", "object")


def traces_of(truth_file: Path) -> list[Path]:
    return sorted(truth_file.parent.glob(truth_file.stem + ".*.xz"))


def may_be_null(truth: Facts) -> tuple[str, ...]:
    """What the JVM does not record, or seldom, in such a run. It must be right if it is named."""
    scenario, jdk, is_default = truth["scenario"], truth["jdk"], truth["settings"] == "default"
    has_allocation_samples = jdk >= 17 or not is_default
    if scenario in ("safepoint-copy", "safepoint-unsampled", "gc-metaspace"):
        return CULPRIT
    if scenario == "safepoint-loop" and jdk < 25:
        return CULPRIT
    if scenario == "safepoint-timeout":
        return ("method",)
    if scenario in ("allocation-site", "gc-humongous", "exceptions-counted"):
        return () if has_allocation_samples else CULPRIT
    if scenario == "gc-explicit" and jdk < 17:
        return ("method",)
    return ("method",) if scenario.startswith("leak") and is_default else ()


def matches(key: str, found: str, staged: str) -> bool:
    """A staged thread may be a pool, and a staged object a part of the name."""
    if key == "thread":
        return re.fullmatch(re.escape(staged) + r"(-\d+)?", found) is not None
    return staged in found if key == "object" else found == staged


def is_caller_of_loop(method: str, truth: Facts) -> bool:
    """JDK 25 takes a sample at the thread's next poll, which an inlined loop has behind it."""
    return bool(truth["jdk"] >= 25 and truth["kind"] == ["time-to-safepoint"]
                and ".LateThreads.lambda$" in method)


def culprit_faults(finding: Facts, truth: Facts) -> list[str]:
    faults = []
    for key in CULPRIT:
        found = finding[key]
        if key not in truth or (found is None and key in may_be_null(truth)):
            continue
        if key == "method" and found and is_caller_of_loop(found, truth):
            continue
        if found is None or not any(matches(key, found, staged) for staged in truth[key]):
            faults.append(f"{key} is {found}, not {' or '.join(truth[key])}")
    return faults


def figure_faults(finding: Facts, truth: Facts) -> list[str]:
    faults = []
    text = " ".join(str(finding[key]) for key in ("object", "summary", "evidence")).lower()
    if "cause" in truth and truth["cause"][0].lower() not in text:
        faults.append(f"the cause, {truth['cause'][0]}, is not given")
    if "rate" in truth:
        figure = re.search(r"\d[\d,]*", finding["summary"])
        if not figure or not 0.8 < int(figure[0].replace(",", "")) / int(truth["rate"][0]) < 1.2:
            faults.append(f"the rate is {truth['rate'][0]}: {finding['summary']}")
    for length in truth.get("length_millis", []):
        if abs(finding["dur"] / 1e6 - int(length)) > 600:
            faults.append(f"it lasted {length} ms, not {finding['dur']} ns")
    return faults


def faults_of(findings: list[Facts], truth: Facts) -> list[str]:
    """The incident must be the first problem, and no problem may blame a bystander."""
    problems = [finding for finding in findings if finding["severity"] == "problem"]
    if "kind" not in truth:
        return [f"a healthy run has a problem: {problem['summary']}" for problem in problems]
    faults = [f"{problem['kind']} blames the bystander {problem[key]}"
              for problem in problems for key in ("thread", "method")
              if any(matches(key, problem[key] or "", name) for name in truth[f"innocent_{key}"])]
    [kind] = truth["kind"]
    of_kind = [finding for finding in problems if finding["kind"] == kind]
    if not of_kind:
        return [*faults, f"no problem of the kind {kind}"]
    if problems and problems[0] is not of_kind[0]:
        faults.append(f"{problems[0]['kind']} is ranked above it")
    return faults + culprit_faults(of_kind[0], truth) + figure_faults(of_kind[0], truth)


def score(truth_file: Path) -> bool:
    truth = json.loads(truth_file.read_text())
    command: list[str | Path]
    command = [TINE, "findings", "--no-cache", "--format", "json", *traces_of(truth_file)]
    faults = faults_of(json.loads(subprocess.check_output(command)), truth)
    print(f"{'WRONG' if faults else 'right'} {truth_file.stem:24} JDK {truth['jdk']} "
          f"{truth['collector']:10} {truth['settings']}  {'; '.join(faults)}".rstrip(), flush=True)
    return not faults


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/check-incidents", description=__doc__)
    parser.add_argument("scenarios", nargs="*", help="names or their beginnings; all by default")
    parser.add_argument("--variants", default="1,2,3", help="numbers; 1,2,3 by default")
    parser.add_argument("--keep", type=Path, help="keep the recordings here, and reuse them")
    arguments = parser.parse_args()
    names = staging.chosen_scenarios(arguments.scenarios)
    results = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        for variant in map(int, arguments.variants.split(",")):
            takes = {folder / f"{take.name}.json": take
                     for take in (staging.plan(name, variant) for name in names)}
            missing = [take for path, take in takes.items() if not path.exists()]
            if missing:
                staging.record(missing, folder)
            results += [score(path) for path in takes]
    print(f"{sum(results)} of {len(results)} right")
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
