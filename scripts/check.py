"""Lint, type-check and test this checkout, in an environment of its own. Arguments go to pytest, and skip the rest."""

import os
import subprocess
import sys

from environment import ROOT, ensure_environment

LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"], ["mypy"])
QUICK_TESTS = ["pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal", "-m", "not slow"]
QT_CHECK = """
import sys
from assessor.errors import AssessorError
from assessor.gui.requirements import check_libraries
try:
    sys.platform == "linux" and check_libraries(x11=False)
except AssessorError as error:
    sys.exit(str(error))
"""


def main(arguments: list[str]) -> int:
    python = ensure_environment(ROOT / ".venv-check", "--no-compile", "--editable", f"{ROOT}[test]")
    # Only what is used gets compiled, but it must be kept: the tests start many processes.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if subprocess.call([str(python), "-c", QT_CHECK]):
        return 1
    steps = [["pytest", *arguments]] if arguments else [*LINTERS, QUICK_TESTS]
    # The tests already run on every core, and the threads of a numerical library would only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    failed = []
    for program, *options in steps:
        print("==", program, *options, flush=True)
        if subprocess.call([str(python.parent / program), *options], cwd=ROOT):
            failed.append(program)
    print(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
