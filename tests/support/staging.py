"""Records staged incidents, each as NAME.jfr.xz with the true culprit in NAME.json."""

import argparse
import json
import lzma
import os
import random
import re
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "tests/java/incidents"
JDKS = (11, 17, 21, 25)
COLLECTORS = ("G1", "Parallel", "Serial", "Z", "Shenandoah")
STOPPING = ("G1", "Parallel", "Serial")
NO_POLLS = "-XX:-UseCountedLoopSafepoints -XX:LoopStripMiningIter=0 -XX:-TieredCompilation -Xbatch"
TIMEOUT = "-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=50 -Xlog:safepoint:incident.log:time"
NOUNS = "Quota Route Tariff Parcel Ticket Bundle Roster Voucher Beacon Docket Mosaic".split()
VERBS = "weigh merge stamp gather settle adjust rotate sketch blend survey tally".split()


@dataclass(frozen=True)
class Scenario:
    """The first JDK and collector are the fixture's."""

    jdks: tuple[int, ...]
    settings: str = "profile"
    options: str = ""
    collectors: tuple[str, ...] = COLLECTORS


SCENARIOS = {
    "healthy-idle": Scenario((25, 11, 17, 21), "default"),
    "healthy-busy": Scenario((17, 11, 21, 25)),
    "healthy-warmup": Scenario((21, 11, 17, 25), options="-Xmn16m"),
    "healthy-concurrent": Scenario(
        (17, 11, 21, 25), "default",
        "-Xmn12m -XX:InitiatingHeapOccupancyPercent=1 -XX:-G1UseAdaptiveIHOP", ("G1",)),
    "healthy-acceptors": Scenario((21, 11, 17, 25), "default"),
    "safepoint-loop": Scenario((21, 11, 17, 25), options=NO_POLLS),
    "safepoint-sampled": Scenario(
        (21, 11, 17, 25),
        options=f"{NO_POLLS} -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"),
    "safepoint-latency": Scenario((25,), options=NO_POLLS),
    "safepoint-timeout": Scenario((17, 11, 21, 25), "default", f"{NO_POLLS} {TIMEOUT}"),
    "safepoint-unsampled": Scenario((17, 11, 21, 25), "default", NO_POLLS),
    "safepoint-copy": Scenario((21, 11, 17, 25), "default", "-Xms1500m -Xmx1500m", STOPPING),
    "gc-explicit": Scenario((21, 11, 17, 25), "default", collectors=STOPPING),
    "gc-humongous": Scenario((17, 11, 21, 25), options="-Xms128m -Xmx128m", collectors=("G1",)),
    "gc-heap": Scenario((25, 11, 17, 21), "default", "-Xms64m -Xmx64m -Xmn10m", STOPPING),
    "gc-metaspace": Scenario(
        (17, 11, 21, 25), "default", "-XX:MetaspaceSize=16m -XX:MaxMetaspaceSize=32m",
        ("Parallel", "Serial")),
    "lock-monitor": Scenario((21, 11, 17, 25), "default"),
    "lock-computing": Scenario((11, 17, 21, 25)),
    "lock-reentrant": Scenario((25, 11, 17, 21)),
    "lock-convoy": Scenario((17, 11, 21, 25)),
    "lock-stuck": Scenario((21, 11, 17, 25), "default"),
    "lock-deadlock": Scenario((17, 11, 21, 25), "default"),
    "allocation-site": Scenario((21, 11, 17, 25), options="-Xmn200m"),
    "leak-roots": Scenario((21, 11, 17, 25), options="-Xmn24m", collectors=STOPPING),
    "leak-plain": Scenario((17, 11, 21, 25), "default", "-Xmn24m"),
    "cpu-spike": Scenario((17, 11, 21, 25), "default"),
    "pinning-monitor": Scenario((21,), "default"),
    "pinning-initializer": Scenario((25, 21)),
    "io-socket": Scenario((25, 11, 17, 21), "default"),
    "io-file": Scenario((11, 17, 21, 25)),
    "exceptions-throttled": Scenario((25,), "default"),
    "exceptions-own": Scenario((25,)),
    "exceptions-counted": Scenario((21, 11, 17)),
}


@dataclass(frozen=True)
class Take:
    """One run of a scenario."""

    scenario: str
    jdk: int
    collector: str
    settings: str
    variant: int

    @property
    def name(self) -> str:
        return self.scenario + (f"-{self.variant}" if self.variant else "")


def plan(name: str, variant: int) -> Take:
    """Variant 0 is the fixture. Any other draws a JDK, a collector and settings."""
    scenario = SCENARIOS[name]
    if variant == 0:
        return Take(name, scenario.jdks[0], scenario.collectors[0], scenario.settings, 0)
    draw = random.Random(f"{name} {variant}")
    jdk = draw.choice(scenario.jdks)
    collectors = [each for each in scenario.collectors if jdk > 11 or each in STOPPING]
    return Take(name, jdk, draw.choice(collectors), draw.choice(("default", "profile")), variant)


def java_home(jdk: int) -> str:
    return subprocess.check_output([str(ROOT / "scripts/jdk"), str(jdk)], text=True).strip()


def new_names(sources: str, variant: int) -> dict[str, str]:
    """Other names for the package, the leaking field, and all who are blamed or acquitted."""
    if variant == 0:
        return {}
    draw = random.Random(variant)
    cast = sorted(set(re.findall(r'(\w+)\.class, "(\w+)"\)', sources)))
    classes = draw.sample([a + b for a in NOUNS for b in NOUNS if a != b], len(cast))
    methods = draw.sample([a + b for a in VERBS for b in NOUNS], len(cast))
    names = {"incidents": f"{draw.choice(('com', 'org', 'io'))}.{draw.choice(NOUNS).lower()}.app",
             "historyById": f"by{draw.choice(NOUNS)}"}
    for (old_class, old_method), new_class, new_method in zip(cast, classes, methods):
        names[old_class], names[old_method] = new_class, new_method
    return names


def compile_variant(variant: int, work: Path) -> str:
    """Returns the main class."""
    sources = {path.name: path.read_text() for path in SOURCES.glob("*.java")}
    names = new_names("".join(sources.values()), variant)
    for file, text in sources.items():
        (work / file).write_text(re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text))
    subprocess.run([f"{java_home(11)}/bin/javac", "-J-XX:TieredStopAtLevel=1", "-d", "classes",
                    *sources], cwd=work, check=True)
    return names.get("incidents", "incidents") + ".Stage"


def run(take: Take, main_class: str, work: Path) -> None:
    """The JVM records its arguments, so they hold no path."""
    no_environment: dict[str, str] = {}
    options = ["-Xms512m", "-Xmx512m", *SCENARIOS[take.scenario].options.split()]
    subprocess.run([f"{java_home(take.jdk)}/bin/java", "-Duser.timezone=UTC",
                    f"-XX:+Use{take.collector}GC", *options, "-cp", "classes", main_class,
                    take.scenario, str(take.variant), take.settings],
                   cwd=work, env=no_environment, check=True, timeout=300,
                   stdout=subprocess.DEVNULL)


def mentions_machine(take: Take, work: Path) -> bool:
    """A slow read of a class file, say, puts its path in the recording."""
    recording = (work / "incident.jfr").read_bytes()
    private = [str(work), str(ROOT), java_home(take.jdk)]
    if len(socket.gethostname()) > len("localhost"):
        private.append(socket.gethostname())
    return any(text.encode() in recording for text in private)


def publish(take: Take, work: Path, folder: Path) -> None:
    truth: dict[str, list[str]] = {}
    for line in (work / "incident.truth").read_text().splitlines():
        key, value = line.split("=", 1)
        truth.setdefault(key, []).append(value)
    for suffix in ("jfr", "log"):
        made = work / f"incident.{suffix}"
        if made.exists():
            (folder / f"{take.name}.{suffix}.xz").write_bytes(lzma.compress(made.read_bytes()))
    path = folder / f"{take.name}.json"
    path.write_text(json.dumps({**vars(take), **truth}, indent=1) + "\n")


def record(takes: list[Take], folder: Path) -> None:
    """The takes are all of one variant."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        main_class = compile_variant(takes[0].variant, work)
        os.mkfifo(work / "archive.dat")
        for take in takes:
            print("Recording", *vars(take).values(), file=sys.stderr)
            for _ in range(5):
                for old in work.glob("incident.*"):
                    old.unlink()
                run(take, main_class, work)
                if not mentions_machine(take, work):
                    break
            else:
                sys.exit(f"{take.scenario}: every recording names this machine or a path on it")
            publish(take, work, folder)


def chosen_scenarios(prefixes: list[str]) -> list[str]:
    for prefix in prefixes:
        if not any(name.startswith(prefix) for name in SCENARIOS):
            sys.exit(f"unknown scenario '{prefix}'; choose from {', '.join(SCENARIOS)}")
    return [name for name in SCENARIOS if name.startswith(tuple(prefixes) or "")]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/record-incidents", description=__doc__)
    parser.add_argument("scenarios", nargs="*", help="names or their beginnings; all by default")
    parser.add_argument("--into", type=Path, default=ROOT / "tests/fixtures/incidents")
    parser.add_argument("--variant", type=int, default=0,
                        help="changes names and sizes, and draws whatever is not given below")
    parser.add_argument("--jdk", type=int, choices=JDKS)
    parser.add_argument("--collector", choices=COLLECTORS)
    parser.add_argument("--settings", choices=("default", "profile"))
    arguments = parser.parse_args()
    given = {key: getattr(arguments, key) for key in ("jdk", "collector", "settings")
             if getattr(arguments, key)}
    takes = [replace(plan(name, arguments.variant), **given)
             for name in chosen_scenarios(arguments.scenarios)]
    takes = [take for take in takes if take.jdk in SCENARIOS[take.scenario].jdks
             and take.collector in SCENARIOS[take.scenario].collectors]
    if not takes:
        sys.exit("none of these scenarios can be staged on that JDK and collector")
    record(takes, arguments.into)


if __name__ == "__main__":
    main()
