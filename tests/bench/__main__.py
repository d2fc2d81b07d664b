"""`python -m tests.bench [PART...] [--publish]`: measures, and prints a table."""

import argparse
import os
import platform
import shutil
import sys
import time
from importlib import import_module
from pathlib import Path

from tests.bench import results
from tests.bench.plot import plot
from tests.firmware.emulator import BUILD, IMAGE
from tests.rig.guest import is_built

PARTS = ("races", "usb", "board", "latency", "pi", "phones", "display", "process", "party", "scores", "tables")
#: Only on request: their figures are not in the table of results.
EXTRAS = ("microphone", "mashing", "pile_games")
PAGE = Path(__file__).parents[2] / "docs" / "developers" / "benchmarks.md"


def machine():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.partition(":")[2].strip() for line in lines if line.lower().startswith("model name")), "")
    return f"{os.cpu_count()} cores of {model or platform.machine()}, Python {platform.python_version()}"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS + EXTRAS)}")
    parser.add_argument("--publish", action="store_true", help=f"replace these parts' rows and bars in {PAGE.name}")
    asked = parser.parse_args()
    allowed = PARTS if asked.publish else PARTS + EXTRAS
    if set(asked.parts) - set(allowed):
        parser.error(f"choose parts{' to publish' * asked.publish} from: {', '.join(allowed)}")
    parts = asked.parts or PARTS
    if {"races", "usb"} & set(parts) and not is_built():
        parser.error("the races need the kernel rig. Run tests/rig/build as root on Debian 12, or name other parts")
    if "board" in parts and not IMAGE.exists():
        parser.error(f"the board needs the Pico's image. Run {BUILD} as root on Debian 12, or name other parts")
    if "pi" in parts and not shutil.which("qemu-system-aarch64"):
        parser.error("the emulated Pi needs what tests/rig/pi lists at its top. Install that, or name other parts")
    print(f"Measured on {machine()}.", "", *results.HEAD, sep="\n", flush=True)
    took = []
    for part in parts:
        began = time.monotonic()
        module = import_module(f"tests.bench.{part}")
        rows, where = module.measure(), getattr(module, "MACHINE", machine())
        took.append(f"{part} {time.monotonic() - began:.0f} s")
        print(*map(results.line, rows), sep="\n", flush=True)
        if asked.publish:
            PAGE.write_text(page := results.with_results(PAGE.read_text(), {part: rows}, PARTS, where))
            plot(results.plotted(page), PAGE.with_suffix(".png"))
    print(f"\nTook: {', '.join(took)}.", file=sys.stderr)


main()
