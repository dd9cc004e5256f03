"""Between NumPy's arrays and the bytes of a tensor."""

from contextlib import suppress
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike

from ._diagnostics import BadDataError, about_data
from ._types import Array

# Older releases of ml_dtypes lack these.
_RECENT = {"f8E5M3FNU": "float8_e5m3fnu", "complex<f16>": "complex32", "complex<bf16>": "bcomplex32"}
DTYPES: dict[str, np.dtype[Any]] = {
    name: np.dtype(scalar)
    for name, scalar in {
        "i1": np.bool_,
        "i2": ml_dtypes.int2,
        "i4": ml_dtypes.int4,
        "ui2": ml_dtypes.uint2,
        "ui4": ml_dtypes.uint4,
        **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
        **{f"ui{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
        "f4E2M1FN": ml_dtypes.float4_e2m1fn,
        "f6E2M3FN": ml_dtypes.float6_e2m3fn,
        "f6E3M2FN": ml_dtypes.float6_e3m2fn,
        "f8E3M4": ml_dtypes.float8_e3m4,
        "f8E4M3": ml_dtypes.float8_e4m3,
        "f8E4M3FN": ml_dtypes.float8_e4m3fn,
        "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
        "f8E4M3B11FNUZ": ml_dtypes.float8_e4m3b11fnuz,
        "f8E5M2": ml_dtypes.float8_e5m2,
        "f8E5M2FNUZ": ml_dtypes.float8_e5m2fnuz,
        "f8E8M0FNU": ml_dtypes.float8_e8m0fnu,
        "bf16": ml_dtypes.bfloat16,
        "f16": np.float16,
        "f32": np.float32,
        "f64": np.float64,
        "complex<f32>": np.complex64,
        "complex<f64>": np.complex128,
        **{name: getattr(ml_dtypes, known) for name, known in _RECENT.items() if hasattr(ml_dtypes, known)},
    }.items()
}
_NAMES = {dtype: name for name, dtype in DTYPES.items()}
# A tensor extends the sign of these through their byte, and ml_dtypes does not.
_VALUE_BITS = {"i2": 0b11, "i4": 0b1111}


def as_array(value: ArrayLike) -> Array:
    """As `np.asarray`, which would round integers to `float64` when they have no one type."""
    array = np.asarray(value)
    if hasattr(value, "dtype") or not _may_have_lost_integers(array):
        return array
    items = [item.item() if hasattr(item, "dtype") else item for item in np.array(value, object).flat]
    if not all(isinstance(item, int | float | complex) for item in items):
        return array
    is_whole = all(isinstance(item, int) or (isinstance(item, float) and item.is_integer()) for item in items)
    inexact = np.complex128 if any(isinstance(item, complex) for item in items) else np.float64
    for dtype in (inexact, np.int64, np.uint64) if is_whole else (inexact,):
        with suppress(OverflowError):
            converted = np.array(items, dtype)
            # Python compares an integer with a float exactly.
            if all(item == held or item != item for item, held in zip(items, converted.tolist(), strict=True)):
                return converted.reshape(array.shape)
    message = "no one element type holds all these numbers exactly; convert them yourself if a change is meant"
    raise BadDataError([about_data("data.element_type", message)])


def _may_have_lost_integers(array: Array) -> bool:
    return array.dtype == object or (array.dtype in (np.float64, np.complex128) and bool((abs(array) >= 2**53).any()))


def encode(value: ArrayLike) -> tuple[str, tuple[int, ...], Array]:
    """The element type as MLIR spells it, the shape, and the bytes in row-major order."""
    array = as_array(value)
    dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder("=")
    if dtype not in _NAMES:
        raise TypeError(f"expected an array of numbers, found {type(value).__name__} with dtype {array.dtype}")
    return _NAMES[dtype], array.shape, np.ravel(array.astype(dtype, copy=False)).view(np.uint8)


def decode(name: str, shape: list[int], data: bytearray) -> Array:
    if name not in DTYPES:
        raise TypeError(f"an array of `{name}` needs ml_dtypes 0.7 or newer, and this is {ml_dtypes.__version__}")
    codes = np.frombuffer(data, np.uint8)
    if name in _VALUE_BITS:
        codes &= _VALUE_BITS[name]
    return codes.view(DTYPES[name]).reshape(shape)


def as_list(arrays: Any) -> list[ArrayLike]:
    """One array or number is a list of one."""
    return [arrays] if hasattr(arrays, "shape") or np.isscalar(arrays) else list(arrays)
