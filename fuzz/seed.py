#!/usr/bin/env python3
"""Fill fuzz/corpus from the project's tests and spec, and from any further folders given as arguments."""

import hashlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
MAX_BYTES = {"text": 4096, "run": 4096, "bytecode": 20_000, "arrays": 4096}


def seeds(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each piece of a file that a target can start from, with that target."""
    if path.suffix in (".npy", ".npz", ".safetensors"):
        yield "arrays", path.read_bytes()
    elif path.suffix in (".mlirbc", ".jax"):
        yield "bytecode", path.read_bytes()
    elif path.suffix in (".mlir", ".md"):
        text = path.read_bytes()
        examples = re.findall(rb"```mlir program\n(.*?)```", text, re.DOTALL)
        for section in examples if path.suffix == ".md" else text.split(b"// -----"):
            program = re.sub(rb"(?m)^\s*(//.*\n)?", b"", section)
            yield from (("text", program), ("run", program))


def main() -> None:
    for target in MAX_BYTES:
        (FUZZ / "corpus" / target).mkdir(parents=True, exist_ok=True)
    folders = [FUZZ.parent / name for name in ("tests", "spec", "examples")]
    for folder in folders + [Path(name) for name in sys.argv[1:]]:
        for path in filter(Path.is_file, folder.rglob("*")):
            for target, seed in seeds(path):
                if len(seed) <= MAX_BYTES[target]:
                    (FUZZ / "corpus" / target / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main()
