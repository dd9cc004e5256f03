#!/usr/bin/env python3
"""XLA's CPU compiler as a back end of stablehlo-conform. Needs `pip install jax flatbuffers`."""

import re

import adapter
import jax
import numpy as np
from jax.extend import backend
from jax.extend.mlir import ir
from jax.extend.sharding import GSPMDSharding
from jax.interpreters import mlir
from jaxlib.mlir.dialects import stablehlo

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_num_cpu_devices", 8)
CLIENT = backend.get_backend("cpu")


def parse(context: ir.Context, program: bytes) -> ir.Module:
    # What `Exported.serialize()` writes opens with a small offset.
    if program[1:4] == bytes(3):
        program = jax.export.deserialize(bytearray(program)).mlir_module_serialized
    if re.match(rb"ML\xefR.StableHLO_v", program, re.DOTALL):
        return stablehlo.deserialize_portable_artifact(context, program)
    if b"!quant." in program:
        raise adapter.Unsupported("XLA takes no quantized types")
    return ir.Module.parse(program)


def with_literals(text: str) -> str:
    """XLA takes no `dense_resource`, in which torch-mlir keeps weights. A blob is its alignment, then the elements."""
    code, _, resources = text.partition("\n{-#\n")
    blobs = dict(re.findall(r'^ *(.+): "0x[0-9A-F]{8}([0-9A-F]*)",?$', resources, re.MULTILINE))

    def literal(use: re.Match[str]) -> str:
        if use[1] not in blobs:
            raise adapter.Unsupported(f"the resource {use[1]} has been left out")
        return f'dense<"0x{blobs[use[1]]}">'

    return re.sub(r'dense_resource<("(?:[^"\\]|\\.)*"|[\w$.-]+)>', literal, code)


def partitions_of(module: ir.Module) -> int:
    """Only a manual computation needs more than one device: any other sharding changes no value."""
    attributes = module.operation.attributes
    if "mhlo.num_partitions" not in attributes or "sdy.manual_computation" not in str(module):
        return 1
    count = ir.IntegerAttr(attributes["mhlo.num_partitions"]).value
    if count > CLIENT.device_count():
        raise adapter.Unsupported(f"the program needs {count} devices")
    return count


def run(text: str, partitions: int, arguments: list[adapter.Array], shapes: list[list[int]]) -> list[adapter.Array]:
    """`shapes` are those of the whole results."""
    devices = CLIENT.devices()[:partitions]
    # XLA's own defaults, unlike JAX's, let `minimum` and `maximum` drop a NaN.
    options = backend.get_compile_options(num_replicas=1, num_partitions=partitions)
    build = options.executable_build_options
    build.use_spmd_partitioning = build.use_shardy_partitioner = partitions > 1
    executable = CLIENT.compile_and_load(text, devices, options)
    if partitions == 1:
        return [np.asarray(result) for result in executable.execute(jax.device_put(arguments))]
    spreads = [GSPMDSharding(devices, it) for it in executable.get_parameter_shardings() or []]
    results = executable.execute_sharded(jax.device_put(arguments, spreads)).disassemble_into_single_device_arrays()
    return [
        np.asarray(jax.make_array_from_single_device_arrays(tuple(shape), GSPMDSharding(devices, spread), shards))
        for shape, spread, shards in zip(shapes, executable.get_output_shardings(), results, strict=True)
    ]


def execute(program: bytes, inputs: list[adapter.Array]) -> list[adapter.Array]:
    with mlir.make_ir_context() as context:
        module = parse(context, program)
        adapter.refuse_feeds(module)
        entry = adapter.entry_of(module)
        entry.attributes["sym_name"] = ir.StringAttr.get("main")
        arguments = [adapter.typed(array, ty) for ty, array in zip(entry.type.inputs, inputs, strict=False)]
        # Tuples and tokens do not pass through JAX's arrays.
        for ty in [*entry.type.inputs, *entry.type.results]:
            adapter.dtype_of(ty)
        partitions, shapes = partitions_of(module), [ty.shape for ty in entry.type.results]
    try:
        return run(with_literals(str(module)), partitions, arguments, shapes)
    except jax.errors.JaxRuntimeError as error:
        if str(error).startswith("INTERNAL"):
            raise
        raise adapter.Unsupported(str(error)) from error


if __name__ == "__main__":
    adapter.main(execute)
