"""BenchExec's tool-info module for Cairn. docs/sv-comp.md says how to use it."""

import json
from typing import Any

from benchexec import result
from benchexec.tools.template import BaseTool2, UnsupportedFeatureException

FLAG_OF_DATA_MODEL = {"ILP32": "-m32", "LP64": "-m64"}


def last_report(output: BaseTool2.RunOutput) -> dict[str, Any]:
    """The object that --json has printed, among whatever went to standard error."""
    for line in reversed(output):
        try:
            report = json.loads(line)
        except ValueError:
            continue
        if isinstance(report, dict) and "verdict" in report:
            return report
    return {}


class Tool(BaseTool2):  # type: ignore[misc]  # BenchExec has no annotations.
    """
    Cairn proves memory safety, assertions and termination of C programs, or shows a run that fails.

    The options of the benchmark definition go to `cairn analyze`. Those after `--` go to the compiler.
    A column may name a member of Cairn's JSON, such as `reason` or `analysis.states`.
    """

    REQUIRED_PATHS = ("bin/cairn", "lib/cairn", "share/doc/cairn/licences")

    def name(self) -> str:
        return "Cairn"

    def executable(self, tool_locator: BaseTool2.ToolLocator) -> str:
        return str(tool_locator.find_executable("cairn", subdir="bin"))

    def program_files(self, executable: str) -> list[str]:
        return list(self._program_files_from_executable(executable, self.REQUIRED_PATHS, parent_dir=True))

    def version(self, executable: str) -> str:
        return str(self._version_from_tool(executable, line_prefix="cairn"))

    def cmdline(
        self, executable: str, options: list[str], task: BaseTool2.Task, rlimits: BaseTool2.ResourceLimits
    ) -> list[str]:
        dashes = options.index("--") if "--" in options else len(options)
        own, flags = options[:dashes], options[dashes + 1 :]
        given = {option.partition("=")[0] for option in own}

        # Without --timeout, Cairn would give up after about a minute. BenchExec enforces the limits itself.
        defaults = {"--timeout": "0", "--property": task.property_file}
        if rlimits.memory:
            # Cairn answers `unknown` a little before it would be killed.
            defaults["--memory"] = str(max(1, rlimits.memory * 9 // 10 // 2**20))
        for option, value in defaults.items():
            if value and option not in given:
                own += [option, value]
        if "--json" not in given:
            own.append("--json")

        about = task.options if isinstance(task.options, dict) else {}
        if about.get("language", "C") != "C":
            raise UnsupportedFeatureException(f"Cairn takes tasks in C, and not in {about['language']}")
        if model := about.get("data_model"):
            if model not in FLAG_OF_DATA_MODEL:
                raise UnsupportedFeatureException(f"Cairn does not know the data model {model}")
            flags.insert(0, FLAG_OF_DATA_MODEL[model])
        return [executable, "analyze", *task.input_files, *own, "--", *flags]

    def determine_result(self, run: BaseTool2.Run) -> str:
        report = last_report(run.output)
        verdict = report.get("verdict")
        if verdict == "true":
            return str(result.RESULT_TRUE_PROP)
        if verdict == "false":
            return f"{result.RESULT_FALSE_PROP}({report.get('violation', 'ltl')})"
        if run.was_timeout:
            return str(result.RESULT_TIMEOUT)
        return str(result.RESULT_UNKNOWN if verdict == "unknown" else result.RESULT_ERROR)

    def get_value_from_output(self, output: BaseTool2.RunOutput, identifier: str) -> str | None:
        value: Any = last_report(output)
        for member in identifier.split("."):
            value = value.get(member) if isinstance(value, dict) else None
        return None if value is None else str(value)
