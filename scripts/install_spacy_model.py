"""Install spaCy's English model into this Python: by `spacy download`, or else from conda-forge with micromamba.

Name one of the two sources, `spacy` or `conda-forge`, to try that alone.
"""

import shutil
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

from commands import succeeds

MODEL, VERSION = "en_core_web_sm", "3.8.0"


def from_spacy() -> bool:
    return succeeds(sys.executable, "-m", "spacy", "download", MODEL, seconds=120)


def from_conda_forge() -> bool:
    """The package is data and one module, so it can be copied into any environment."""
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch) / "model"
        create = ["create", "--yes", "--quiet", "--no-deps", "--override-channels", "-c", "conda-forge"]
        if not succeeds("micromamba", *create, "-p", str(prefix), f"spacy-model-{MODEL}={VERSION}", seconds=600):
            return False
        module = next(prefix.rglob(f"{MODEL}/__init__.py")).parent
        for folder in sorted(module.parent.glob(f"{MODEL}*"), reverse=True):
            shutil.copytree(folder, Path(sysconfig.get_path("purelib")) / folder.name, dirs_exist_ok=True)
    return True


SOURCES = {"spacy": from_spacy, "conda-forge": from_conda_forge}

if not find_spec(MODEL) and not any(SOURCES[name]() for name in sys.argv[1:] or SOURCES):
    sys.exit(f"Could not install {MODEL}. Connect to the network, or install micromamba, and try again.")
