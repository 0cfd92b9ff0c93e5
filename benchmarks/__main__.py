"""Run the named benchmarks, or all of them, each in a process of its own."""

import pkgutil
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import hardware

SUFFIX = "_bench"

known = [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)]) if each.name.endswith(SUFFIX)]
print(hardware(), flush=True)
for module in [name + SUFFIX for name in sys.argv[1:]] or known:
    if module not in known:
        sys.exit(f"Choose from: {', '.join(name.removesuffix(SUFFIX) for name in known)}")
    subprocess.run([sys.executable, "-m", f"benchmarks.{module}"], check=True)
