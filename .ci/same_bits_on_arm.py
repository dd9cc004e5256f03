#!/usr/bin/env python3
"""Cross-compiles stablehlo-interp for aarch64, and holds its bits under qemu-user to those of this machine's build.

    .ci/same_bits_on_arm.py tests/run SUITE...

A suite holds programs, or cases: folders with a `program.*` and its `input_N` and `infeed_N` files. The exit codes and
all files written must be equal. A program that has no results is compared by every value that it computes.

It needs Rust's target aarch64-unknown-linux-gnu, and Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and
qemu-user. It is too slow for .ci/run.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

TARGET = "aarch64-unknown-linux-gnu"
EMULATOR = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]

Outcome = dict[str, bytes]


def build(command: str, *target: str) -> str:
    """Builds for the target, or for this machine, and returns the binary."""
    flags = ["--release", "--bin", "stablehlo-interp", *(f"--target={name}" for name in target)]
    linker = {"CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER": "aarch64-linux-gnu-gcc"}
    subprocess.run([*shlex.split(command), *flags], env={**linker, **os.environ}, check=True)
    return str(Path(os.environ.get("CARGO_TARGET_DIR", "target"), *target, "release", "stablehlo-interp"))


def arguments(program: Path) -> list[str]:
    if program.stem != "program":
        return [str(program), "--split-input-file"] if b"// -----" in program.read_bytes() else [str(program)]
    words = [str(program)]
    for kind in ("input", "infeed"):
        files = sorted(program.parent.glob(f"{kind}_*.np[yz]"), key=lambda file: int(file.stem.split("_")[1]))
        words += [f"--{kind}={file}" for file in files]
    return words


def run(command: list[str], folder_flag: str) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([*command, folder_flag, folder], capture_output=True, stdin=subprocess.DEVNULL)
        files = {str(file.relative_to(folder)): file.read_bytes() for file in Path(folder).rglob("*.npy")}
    return {"the exit code": str(done.returncode).encode(), "the printed values": done.stdout, **files}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="+", type=Path)
    parser.add_argument("--build", default="cargo build", help="the command that builds (default: %(default)s)")
    parser.add_argument("--native", help="this machine's stablehlo-interp, if the same sources are built already")
    parser.add_argument("--engine", default="fast", help="the engine on Arm (default: %(default)s)")
    parser.add_argument("--skip", help="leave out the programs whose path holds this regular expression")
    options = parser.parse_args()
    arm = [*EMULATOR, build(options.build, TARGET), "--engine", options.engine]
    native = [options.native or build(options.build)]

    is_good = True
    for suite in options.suites:
        programs = sorted([*suite.glob("*.mlir"), *suite.glob("*.mlirbc"), *suite.glob("*/program.*")])
        programs = [program for program in programs if not (options.skip and re.search(options.skip, str(program)))]
        equal = succeeded = arrays = 0
        for program in programs:
            for flag in ("--output-dir", "--dump-dir"):
                expected = run(native + arguments(program), flag)
                if written := sum(name.endswith(".npy") for name in expected):
                    break
            found = run(arm + arguments(program), flag)
            different = sorted(name for name in {*expected, *found} if expected.get(name) != found.get(name))
            if different:
                print(f"{program}: Arm differs in {', '.join(different[:5])}", flush=True)
            equal += not different
            succeeded += expected["the exit code"] == b"0"
            arrays += written
        print(f"{suite}: {equal} of {len(programs)} equal ({succeeded} ran to the end, {arrays} arrays)", flush=True)
        is_good &= 0 < succeeded and equal == len(programs)
    return 0 if is_good else 1


if __name__ == "__main__":
    sys.exit(main())
