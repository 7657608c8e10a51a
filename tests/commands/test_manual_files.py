"""The man page and the completions that the build writes, read by man and by the real shells."""

import re
import subprocess

from harness import ROOT, TINE, TineTest

WRITTEN = TINE.parent / "manual"
BASH = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
          _tine; printf '%s\\n' "${COMPREPLY[@]}" """
# The completion system needs a terminal, so the two functions that it supplies are modelled.
ZSH = """script=$1; shift; words=("$@"); CURRENT=$#; PREFIX=$words[-1]
         compadd() { print -l -- ${(M)${(P)2}:#$PREFIX*} }; _files() { print -l -- $PREFIX*(N) }
         complete() { source $script }; complete; true"""
FISH = 'source $argv[1]; complete -C (string join -- " " $argv[2..-1])'


class ManualFilesTest(TineTest):
    def run_program(self, *words):
        process = subprocess.run(words, cwd=self.folder, capture_output=True, text=True,
                                 env={**self.environment, "MANWIDTH": "200"}, check=True)
        self.assertEqual(process.stderr, "")
        return process.stdout

    def assert_completes(self, line, expected):
        shells = {"bash": ("bash", "-c", BASH, "-", WRITTEN / "bash/tine"),
                  "zsh": ("zsh", "-fc", ZSH, "-", WRITTEN / "zsh/_tine"),
                  "fish": ("fish", "--no-config", "-c", FISH, WRITTEN / "fish/tine.fish")}
        for shell, command in shells.items():
            with self.subTest(shell=shell, line=line):
                choices = self.run_program(*command, *line.split(" ")).split()
                self.assertEqual(set(choices), expected)

    def test_completions(self):
        self.write("summer.jfr", "")
        self.assert_completes("tine sum", {"summary", "summer.jfr"})
        self.assert_completes("tine print --st", {"--stack-depth"})
        self.assert_completes("tine sql --stack", set())
        self.assert_completes("tine --no-cache report hot-m", {"hot-methods"})
        self.assert_completes("tine export a.jfr --kind cpu", {"cpu", "cpu-time"})
        self.assert_completes("tine summary --format j", {"json", "jsonl"})
        self.assert_completes("tine bookmark r", {"remove", "run"})

    def test_the_man_page_has_every_command_option_and_action(self):
        page = self.run_program("man", "--warnings", "-l", WRITTEN / "tine.1")
        commands = re.findall(r"^  ([a-z]+) ", self.tine("--help").stdout, re.M)
        self.assertIn("findings", commands)
        for command in commands:
            self.assertIn(f"tine {command} [OPTIONS]", page)
            for option in re.findall(r"^  (--[a-z-]+)", self.tine(command, "--help").stdout, re.M):
                self.assertIn(option, page)
        table = (ROOT / "viewer/screen/actions.h").read_text()
        actions = re.findall(r'X\([A-Z_]+, "([a-z-]+)"', table)
        self.assertIn("quit", actions)
        for action in actions:
            self.assertIn(f"({action})", page)
