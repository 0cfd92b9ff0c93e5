"""Find a Chromium for the browser tests and print its path; or install Playwright's, or else Debian's."""

import os
import shutil
import sys
from pathlib import Path

from commands import succeeds
from playwright.sync_api import sync_playwright


def found() -> str | None:
    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
    named = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    return own if Path(own).exists() else next(filter(None, named), None)


def starts(path: str | None) -> bool:
    """Playwright's download does not bring the system libraries that it needs."""
    return bool(path) and succeeds(path, "--version", seconds=60)


def from_playwright() -> None:
    succeeds(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium", seconds=300)


def from_debian() -> None:
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "--non-interactive", "apt-get"]
    succeeds(*apt, "update", seconds=300)
    succeeds(*apt, "install", "--yes", "--no-install-recommends", "chromium", "fonts-dejavu-core", seconds=900)


for install in (from_playwright, from_debian, None):
    if starts(path := found()):
        print(path)
        break
    if install is None:
        sys.exit("Could not install Chromium. Install it with your package manager, and try again.")
    install()
