"""Write each program of this folder as bytecode. Needs jax 0.12.2.

`NAME.VERSION.mlirbc` is a portable artifact for that version of StableHLO, and `NAME.plainN.mlirbc` is the program's
own dialects in version N of MLIR's bytecode. `square.jax` is a serialized export with its derivative. A file that
exists is kept, so that what older releases wrote stays tested.
"""

import io
from pathlib import Path

import jax
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

FOLDER = Path(__file__).parent
TARGETS = {
    "classic": [
        "0.9.0",
        "0.10.0",
        "0.12.0",
        "0.14.0",
        "0.15.0",
        "1.17.0",
        "plain2",
        "plain6",
    ],
    "collectives": ["1.27.0", "plain6"],
    "newest": ["1.27.0", "plain6"],
    "recent": ["1.17.0", "plain6"],
    "sharded": ["1.17.0"],
    "weights": ["plain5", "plain6"],
    "every_op": ["0.9.0", "1.8.0", "1.27.0", "plain6"],
}


def keep_expressible(module: ir.Module, version: str) -> None:
    """Erases each function that this version of VHLO cannot express, even with the first, which the others may call."""
    callee, *functions = module.body.operations
    for function in functions:
        try:
            stablehlo.serialize_portable_artifact(ir.Module.parse(f"{callee}\n{function}"), version)
        except ValueError:
            function.erase()


def serialize(name: str, text: str, target: str) -> bytes:
    with make_ir_context() as context:
        # Reading an artifact loads the dialect of quantized types, which the context lacks.
        empty = stablehlo.serialize_portable_artifact(ir.Module.parse(""), "1.0.0")
        stablehlo.deserialize_portable_artifact(context, empty)
        module = ir.Module.parse(text)
        if not target.startswith("plain"):
            if name == "every_op":
                keep_expressible(module, target)
            return bytes(stablehlo.serialize_portable_artifact(module, target, True))
        file = io.BytesIO()
        module.operation.write_bytecode(file, desired_version=int(target.removeprefix("plain")))
        return file.getvalue()


def serialized_export() -> bytearray:
    # A traceback in a location would hold this machine's paths.
    jax.config.update("jax_traceback_in_locations_limit", 0)
    square = jax.jit(lambda x, unused: x * x)
    vector = jax.ShapeDtypeStruct((2,), "int32")
    return jax.export.export(square)(vector, vector).serialize(vjp_order=1)


def main() -> None:
    if not (FOLDER / "square.jax").exists():
        (FOLDER / "square.jax").write_bytes(serialized_export())
    for name, targets in TARGETS.items():
        text = (FOLDER / f"{name}.mlir").read_text()
        for target in targets:
            path = FOLDER / f"{name}.{target}.mlirbc"
            if not path.exists():
                path.write_bytes(serialize(name, text, target))


if __name__ == "__main__":
    main()
