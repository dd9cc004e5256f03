#!/usr/bin/env python3
"""StableHLO's own passes, for `stablehlo-conform run --rewrite`. Needs `pip install jax`.

jaxlib does not register the simplification passes by name, but it applies them when it turns a module into XLA's HLO.
So by default a program goes there and back. `--passes` runs a pipeline of registered passes instead.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import adapter
from jax.errors import JaxRuntimeError
from jax.interpreters import mlir
from jaxlib import _jax
from jaxlib.mlir import ir, passmanager
from jaxlib.mlir.dialects import mhlo, stablehlo


def rewritten(program: str, passes: str | None) -> str:
    with mlir.make_ir_context():
        module = ir.Module.parse(program)
        if passes is not None:
            passmanager.PassManager.parse(f"builtin.module({passes})").run(module.operation)
            return str(module)
        adapter.entry_of(module).attributes["sym_name"] = ir.StringAttr.get("main")
        return _jax.mlir.xla_computation_to_mlir_module(_jax.mlir.mlir_module_to_xla_computation(str(module)))


def run(words: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, nargs="?", help="default: standard input")
    parser.add_argument("-o", dest="output", type=Path, help="default: standard output")
    parser.add_argument("--passes", help="such as 'func.func(stablehlo-complex-math-expander),canonicalize,cse'")
    call = parser.parse_args(words)
    try:
        text = rewritten(call.program.read_text() if call.program else sys.stdin.read(), call.passes)
    except (ir.MLIRError, JaxRuntimeError) as reason:
        print(reason, file=sys.stderr)
        return adapter.UNSUPPORTED
    if call.output:
        call.output.write_text(text)
    else:
        sys.stdout.write(text)
    return 0


if __name__ == "__main__":
    stablehlo.register_stablehlo_passes()
    mhlo.register_mhlo_passes()
    adapter.serve(run)
