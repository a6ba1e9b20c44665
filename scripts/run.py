"""Run `assessor` from this checkout, in an environment of its own: python3 scripts/run.py demo"""

import subprocess
import sys

from environment import ROOT, ensure_environment

if __name__ == "__main__":
    python = ensure_environment(ROOT / ".venv-run", "--editable", f"{ROOT}[datasets,postgres]")
    try:
        sys.exit(subprocess.call([str(python), "-m", "assessor", *sys.argv[1:]]))
    except KeyboardInterrupt:
        sys.exit(130)
