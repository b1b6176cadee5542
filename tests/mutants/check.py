#!/usr/bin/env python3
"""Changes a safe C program in random places, and tests each change that Cairn proves by native runs under sanitizers.

The arguments after the options are those of `cairn analyze`. The result is a JSON object with the number of mutants for
each outcome. A mutant that is proved and has a faulty run is kept, and makes the exit status 1.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|->|\+\+|--|&&|\|\||<<=?|>>=?|[-+*/%<>=!&|^]=?""")
LINE_MARKER = re.compile(r'# (\d+) ".*"((?: \d)*)$')
SIMPLE_STATEMENT = re.compile(r"(?:^|(?<=[;{}])|(?<=\) ))\s*[*(]*\w+[)]*(?:\s*[-+]?=|->|\+\+|--|[.\[(])[^;{}]*;")
REPLACEMENTS = {
    "<": ["<=", "!="],
    "<=": ["<"],
    ">": [">=", "!="],
    ">=": [">"],
    "==": ["!="],
    "!=": ["=="],
    "+": ["-"],
    "-": ["+"],
    "/": ["*"],
    "%": ["/"],
    "++": ["--"],
    "--": ["++"],
    "+=": ["-=", "="],
    "-=": ["+="],
    "&&": ["||"],
    "||": ["&&"],
    "!": [""],
    "while": ["if"],
    "break": ["continue"],
}
WRAPPED = ["main", "malloc", "calloc", "realloc", "rand", "exit", "__assert_fail"]


def own_lines(lines: list[str], numbers: set[int]) -> Iterator[int]:
    """The lines of the preprocessed text that come from no system header, and have one of these numbers there."""
    number, is_system = 0, False
    for index, line in enumerate(lines):
        if marker := LINE_MARKER.match(line):
            number, is_system = int(marker[1]), "3" in marker[2]
            continue
        if number in numbers and not is_system:
            yield index
        number += 1


def edits_of(line: str) -> Iterator[str]:
    for token in TOKEN.finditer(line):
        word = token[0]
        others = [str(int(word) + 1), str(abs(int(word) - 1))] if word.isdigit() else REPLACEMENTS.get(word, [])
        for other in others:
            yield line[: token.start()] + other + line[token.end() :]
    for statement in SIMPLE_STATEMENT.finditer(line):
        for other in [";", "{" + statement[0] * 2 + "}"]:
            yield line[: statement.start()] + other + line[statement.end() :]


def mutants_of(lines: list[str], places: list[int], rng: random.Random) -> Iterator[str]:
    """Each has one line changed, or two simple statements swapped."""
    changes = {(index, 1, edit) for index in places for edit in edits_of(lines[index])}
    for index in places:
        if index + 1 in places and all(SIMPLE_STATEMENT.fullmatch(line) for line in lines[index : index + 2]):
            changes.add((index, 2, f"{lines[index + 1]}\n{lines[index]}"))
    for index, length, text in rng.sample(sorted(changes), len(changes)):
        yield "\n".join([*lines[:index], text, *lines[index + length :]])


class Checker:
    def __init__(self, cairn: str, limit: float, arguments: list[str], scratch: Path) -> None:
        end = arguments.index("--") if "--" in arguments else len(arguments)
        self.source, self.options, self.flags = arguments[0], arguments[1:end], arguments[end + 1 :]
        self.analyze = [cairn, "analyze", "--json", "--timeout", str(limit), *self.options]
        self.target = [flag for flag in self.flags if flag.startswith(("-m", "-std"))]
        self.scratch = scratch
        self.has_rules_of_c = not any("sv-comp" in option for option in self.options)
        self.runtime = scratch / "random_runs.o"
        self.clang("-c", Path(__file__).with_name("random_runs.c"), "-std=gnu17", "-o", self.runtime)

    def clang(self, *arguments: str | Path) -> str:
        command = ["clang-19", "-w", "-Wno-everything", *self.target, *arguments]
        return subprocess.run(command, capture_output=True, check=True).stdout.decode("latin-1")

    def answer(self, file: str | Path, *options: str) -> dict[str, str]:
        command = [*self.analyze, *options, file, "--", *self.flags]
        return dict(json.loads(subprocess.run(command, capture_output=True).stdout.splitlines()[-1]))

    def mutants(self, rng: random.Random) -> Iterator[str]:
        lines = self.clang("-E", "-D__NO_CTYPE", "-x", "c", *self.flags, self.source).split("\n")
        reached = {int(number) for number in re.findall(r"line (\d+)\n", self.answer(self.source, "--print-ir")["ir"])}
        return mutants_of(lines, list(own_lines(lines, reached)), rng)

    def native_fault(self, file: Path) -> str:
        """What the sanitizers say of the first faulty run; empty if there is none, or if the rules assume it away."""
        checks = "address,integer-divide-by-zero,shift-exponent,array-bounds" if self.has_rules_of_c else "address"
        program = self.scratch / "program"
        flags = [f"-fsanitize={checks}", "-fno-sanitize-recover=all", "-ftrivial-auto-var-init=pattern", "-fno-builtin"]
        self.clang(*flags, file, self.runtime, *(f"-Wl,--wrap={name}" for name in WRAPPED), "-lm", "-o", program)
        asks_for_errors = "unreach-call" in self.options
        environment = {**os.environ, "ASAN_OPTIONS": f"symbolize=0:detect_leaks={int(not asks_for_errors)}"}
        if asks_for_errors:
            environment["ERROR_CALL_IS_FAULT"] = "1"
        if self.has_rules_of_c and "--malloc-never-fails" not in self.options:
            environment["ALLOCATION_MAY_FAIL"] = "1"
        run = subprocess.run(
            program, cwd=self.scratch, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        report = run.stderr.decode("latin-1")
        is_assumed_away = "stack-overflow" in report or ("FPE" in report and not self.has_rules_of_c)
        return "" if run.returncode == 0 or is_assumed_away else report or "a run was killed"

    def outcome(self, file: Path, is_control: bool) -> str:
        verdict = self.answer(file)["verdict"]
        if verdict != "true" and not (verdict == "false" and is_control):
            return verdict
        try:
            fault = self.native_fault(file)
        except subprocess.CalledProcessError:
            return f"{verdict}, not linked"
        if fault and verdict == "true":
            print(fault, file=sys.stderr)
        return f"{verdict}, {'faulty' if fault else 'clean'} natively"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cairn", default="build/bin/cairn")
    parser.add_argument("--count", type=int, default=20, help="how many mutants that compile")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--limit", type=float, default=2, help="seconds for each analysis")
    parser.add_argument("--controls", type=float, default=0.1, help="the share of refuted mutants that are run too")
    parser.add_argument("--keep", type=Path, default=Path(), help="the directory for mutants with a wrong proof")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="FILE [OPTION...] [-- FLAG...]")
    options = parser.parse_args()
    if not options.arguments:
        parser.error("name a C file")
    rng = random.Random(options.seed)
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(options.cairn, options.limit, options.arguments, Path(scratch))
        file = Path(scratch) / "mutant.i"
        for number, text in enumerate(checker.mutants(rng)):
            if outcomes.total() == options.count:
                break
            file.write_text(text, "latin-1")
            outcome = checker.outcome(file, rng.random() < options.controls)
            if outcome != "error":
                outcomes[outcome] += 1
            if outcome == "true, faulty natively":
                (options.keep / f"{Path(checker.source).stem}-{number}.i").write_text(text, "latin-1")
    print(json.dumps(outcomes))
    return 1 if outcomes["true, faulty natively"] else 0


if __name__ == "__main__":
    sys.exit(main())
