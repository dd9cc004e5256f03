#!/usr/bin/env python3
"""XLA's CPU compiler as a back end of stablehlo-conform. Needs `pip install jax`."""

import adapter
import jax
import numpy as np
from jax.extend import backend
from jax.extend.mlir import ir
from jax.interpreters import mlir
from jaxlib.mlir.dialects import stablehlo

jax.config.update("jax_enable_x64", True)
CLIENT = backend.get_backend("cpu")
# XLA's own defaults, unlike JAX's, let `minimum` and `maximum` drop a NaN.
OPTIONS = backend.get_compile_options(num_replicas=1, num_partitions=1)


def execute(program: bytes, inputs: list[adapter.Array]) -> list[adapter.Array]:
    with mlir.make_ir_context() as context:
        is_artifact = program.startswith(b"ML\xefR")
        module = stablehlo.deserialize_portable_artifact(context, program) if is_artifact else ir.Module.parse(program)
        adapter.refuse_feeds(module)
        entry = adapter.entry_of(module)
        entry.attributes["sym_name"] = ir.StringAttr.get("main")
        arguments = [adapter.typed(array, ty) for ty, array in zip(entry.type.inputs, inputs, strict=False)]
        # Tuples and tokens do not pass through JAX's arrays.
        for ty in [*entry.type.inputs, *entry.type.results]:
            adapter.dtype_of(ty)
    try:
        executable = CLIENT.compile_and_load(str(module), CLIENT.devices()[:1], OPTIONS)
        return [np.asarray(result) for result in executable.execute([jax.device_put(array) for array in arguments])]
    except jax.errors.JaxRuntimeError as error:
        if str(error).startswith("INTERNAL"):
            raise
        raise adapter.Unsupported(str(error)) from error


if __name__ == "__main__":
    adapter.main(execute)
