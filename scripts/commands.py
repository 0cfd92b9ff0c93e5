"""Run an installer, and say why if it fails."""

import os
import subprocess
import sys


def succeeds(*command: str, seconds: int) -> bool:
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    try:
        done = subprocess.run(command, env=quiet, capture_output=True, text=True, timeout=seconds, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        print(error, file=sys.stderr)
        return False
    if done.returncode:
        print(f"{' '.join(command)} failed: {done.stderr.strip()[-200:]}", file=sys.stderr)
    return not done.returncode
