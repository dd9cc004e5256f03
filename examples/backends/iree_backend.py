#!/usr/bin/env python3
"""IREE's CPU compiler as a back end of stablehlo-conform.

Needs `pip install iree-base-compiler iree-base-runtime ml_dtypes`. IREE_FLAGS adds flags of iree-compile.
"""

import os
import shlex
from typing import Any

import adapter
import iree.runtime as runtime
import numpy as np
from iree.compiler import ir
from iree.compiler.api import Output, Session, Source

FLAGS = [
    "--iree-input-type=stablehlo",
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
    # By default IREE computes f64 in f32, and the embedded linker has no maths library for f64.
    "--iree-input-demote-f64-to-f32=false",
    "--iree-llvmcpu-link-embedded=false",
    "--iree-llvmcpu-debug-symbols=false",
    *shlex.split(os.environ.get("IREE_FLAGS", "")),
]
CONFIG = runtime.Config("local-sync")

ELEMENT_TYPES = {
    "bool": "BOOL_8",
    **{f"{sign}int{bits}": f"INT_{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"FLOAT_{bits}" for bits in (16, 32, 64)},
    **{f"complex{bits}": f"COMPLEX_{bits}" for bits in (64, 128)},
    "bfloat16": "BFLOAT_16",
    "float8_e4m3fn": "FLOAT_8_E4M3_FN",
    "float8_e4m3fnuz": "FLOAT_8_E4M3_FNUZ",
    "float8_e5m2": "FLOAT_8_E5M2",
    "float8_e5m2fnuz": "FLOAT_8_E5M2_FNUZ",
    "float8_e8m0fnu": "FLOAT_8_E8M0_FNU",
}


def element_type(dtype: np.dtype[Any]) -> Any:
    if dtype.name not in ELEMENT_TYPES:
        raise adapter.Unsupported(f"IREE's runtime takes no arrays of {dtype.name}")
    return getattr(runtime.HalElementType, ELEMENT_TYPES[dtype.name])


def compile_module(session: Session, program: bytes) -> bytes:
    with session.invocation() as invocation, Output.open_membuffer() as output:
        invocation.enable_console_diagnostics()
        if not (invocation.parse_source(Source.wrap_buffer(session, program)) and invocation.execute()):
            raise adapter.Unsupported("IREE does not compile the program")
        invocation.output_vm_bytecode(output)
        return bytes(output.map_memory())


def to_device(array: adapter.Array) -> Any:
    device = CONFIG.device
    buffer = device.allocator.allocate_buffer_copy(
        runtime.MemoryType.DEVICE_LOCAL, runtime.BufferUsage.DEFAULT, device, array.tobytes()
    )
    return runtime.HalBufferView(buffer, array.shape, element_type(array.dtype))


def to_host(view: Any, dtype: np.dtype[Any]) -> adapter.Array:
    size = int(np.prod(view.shape)) * dtype.itemsize
    data = view.map().asarray([size], np.dtype(np.uint8)).tobytes() if size else b""
    return np.frombuffer(data, dtype).reshape(view.shape)


def execute(program: bytes, inputs: list[adapter.Array]) -> list[adapter.Array]:
    session = Session()
    session.set_flags(*FLAGS)
    # Cases are small, and `--jobs` runs them side by side.
    session.context.enable_multithreading(False)
    try:
        module = ir.Module.parse(program, session.context)
    except ir.MLIRError as error:
        raise adapter.Unsupported(str(error)) from error
    adapter.refuse_feeds(module)
    entry = adapter.entry_of(module)
    signature = ir.TypeAttr(entry.attributes["function_type"]).value
    result_dtypes = [adapter.dtype_of(ty) for ty in signature.results]
    for dtype in [*map(adapter.dtype_of, signature.inputs), *result_dtypes]:
        element_type(dtype)

    compiled = runtime.VmModule.copy_buffer(CONFIG.vm_instance, compile_module(session, program))
    context = runtime.VmContext(CONFIG.vm_instance, [*CONFIG.default_vm_modules, compiled])
    arguments, results = runtime.VmVariantList(len(inputs)), runtime.VmVariantList(len(result_dtypes))
    for array, ty in zip(inputs, signature.inputs, strict=True):
        arguments.push_ref(to_device(adapter.typed(array, ty)))
    context.invoke(compiled.lookup_function(entry.attributes["sym_name"].value), arguments, results)
    views = [results.get_as_object(index, runtime.HalBufferView) for index in range(len(results))]
    return [to_host(view, dtype) for view, dtype in zip(views, result_dtypes, strict=True)]


if __name__ == "__main__":
    adapter.main(execute)
