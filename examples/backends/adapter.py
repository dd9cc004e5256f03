"""What a back end written in Python needs: the command line, the files and the keep-alive protocol.

An adapter gives `main` one function, from a program and its inputs to the results. docs/conformance.md has the rules.
"""

import argparse
import json
import re
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Execute = Callable[[bytes, list[Array]], list[Array]]

UNSUPPORTED = 3
CRASHED = 70

DTYPES: dict[str, Any] = {
    "i1": np.bool_,
    **{f"i{bits}": f"int{bits}" for bits in (2, 4, 8, 16, 32, 64)},
    **{f"ui{bits}": f"uint{bits}" for bits in (2, 4, 8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "bf16": ml_dtypes.bfloat16,
    "complex<f32>": np.complex64,
    "complex<f64>": np.complex128,
}


class Unsupported(Exception):
    """The back end declines the program, which is no wrong answer."""


def dtype_of(tensor_type: object) -> np.dtype[Any]:
    """The NumPy type of the elements of an MLIR type such as `tensor<2x3xf8E5M2>`."""
    tensor = re.fullmatch(r"tensor<(?:[\d?]+x)*(\w+|complex<\w+>)>", str(tensor_type))
    element = tensor[1] if tensor else ""
    if narrow := re.fullmatch(r"f(\d)(E\w+)", element):
        return np.dtype(f"float{narrow[1]}_{narrow[2].lower()}")
    if element not in DTYPES:
        raise Unsupported(f"the adapter cannot pass a value of type {tensor_type}")
    return np.dtype(DTYPES[element])


def typed(array: Array, tensor_type: object) -> Array:
    """A .npy file holds the types that NumPy lacks as raw bytes; the program says what they are."""
    dtype = dtype_of(tensor_type)
    return array.view(dtype) if array.dtype.kind == "V" else array.astype(dtype)


def entry_of(module: Any) -> Any:
    """`@main`, or the only function, of a module of MLIR's Python bindings."""
    functions = [op for op in module.body.operations if op.operation.name == "func.func"]
    return next((op for op in functions if op.attributes["sym_name"].value == "main"), functions[0])


def refuse_feeds(module: object) -> None:
    if re.search(r"stablehlo\.(infeed|outfeed)\b", str(module)):
        raise Unsupported("this back end has no infeed or outfeed")


def run_case(execute: Execute, words: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(epilog="With --serve alone, it reads such calls from standard input.")
    parser.add_argument("program", type=Path)
    parser.add_argument("--input", type=Path, action="append", default=[])
    parser.add_argument("--infeed", type=Path, action="append", default=[])
    parser.add_argument("--output-dir", type=Path, required=True)
    call = parser.parse_args(words)
    try:
        results = execute(call.program.read_bytes(), [np.load(path) for path in call.input])
        call.output_dir.mkdir(parents=True, exist_ok=True)
        for index, result in enumerate(results):
            np.save(call.output_dir / f"result_{index}.npy", result)
    except (Unsupported, NotImplementedError) as reason:
        print(reason, file=sys.stderr)
        return UNSUPPORTED
    except Exception as error:
        # Python's own exit code would be 1, which says that the program is invalid.
        print("".join(traceback.format_exception_only(error)), file=sys.stderr)
        return CRASHED
    return 0


def serve(run: Callable[[Sequence[str]], int]) -> NoReturn:
    """Calls `run` with the command's arguments, or under `--serve` with those of each request, for an exit code."""
    if sys.argv[-1] != "--serve":
        sys.exit(run(sys.argv[1:]))
    print("conform: ready", flush=True)
    for line in sys.stdin:
        code = run([*sys.argv[1:-1], *json.loads(line)])
        sys.stderr.flush()
        print("conform: exit", code, flush=True)
    sys.exit(0)


def main(execute: Execute) -> NoReturn:
    serve(lambda words: run_case(execute, words))
