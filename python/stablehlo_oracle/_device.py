"""The platform `oracle` for JAX, which finds this module through the entry point `jax_plugins`.

JAX has no public way for a plugin to say what it can do, so this module uses its private one.
"""

import os
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from . import _native

PLATFORM = "oracle"


def initialize() -> None:
    """Registers the platform if `jax_platforms` names it, and otherwise changes nothing."""
    import jax
    from jax._src import xla_bridge
    from jax._src.interpreters import mlir

    platforms = _platforms()
    if PLATFORM not in platforms:
        return
    from . import _lowerings

    # Callbacks put their arguments on a CPU device. The first platform stays the default.
    if "cpu" not in platforms:
        jax.config.update("jax_platforms", ",".join([*platforms, "cpu"]))
    xla_bridge._nonexperimental_plugins.add(PLATFORM)
    xla_bridge.register_plugin(PLATFORM, library_path=_native.__file__, factory=_make_client)
    mlir._platforms_with_donation.append(PLATFORM)
    _lowerings.register(PLATFORM)
    _allow_callbacks()


def _platforms() -> list[str]:
    from jax._src import config

    return str(config.jax_platforms.value or "").split(",")


def _make_client() -> Any:
    from jax._src import xla_bridge
    from jax._src.lib import xla_client

    options: dict[str, Any] = {"devices": _host_device_count()}
    # JAX gives these to every plugin, so beside another one they may not be meant for us.
    if set(_platforms()) <= {PLATFORM, "cpu"}:
        shared = xla_bridge._options_from_jax_configs(PLATFORM)
        options |= {name: value for name, value in shared.items() if not name.startswith("ml_framework_")}
    for option in filter(None, os.environ.get("STABLEHLO_ORACLE_OPTIONS", "").split(",")):
        name, _, value = option.partition("=")
        options[name.strip()] = value.strip()
    if not xla_client.pjrt_plugin_initialized(PLATFORM):
        xla_client.initialize_pjrt_plugin(PLATFORM)
    return xla_client.make_c_api_client(PLATFORM, options, None)


def _host_device_count() -> int:
    """As many as the CPU is asked to have, so that code which tests sharding there needs no change."""
    from jax._src import xla_bridge

    if xla_bridge.num_cpu_devices.value > 0:
        return int(xla_bridge.num_cpu_devices.value)
    forced = re.findall(r"--xla_force_host_platform_device_count=(\d+)", os.environ.get("XLA_FLAGS", ""))
    return int(forced[-1]) if forced else 1


class _AsTpu:
    """A module's context that claims to be lowered for a TPU."""

    platforms = ("tpu",)

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)


def _allow_callbacks() -> None:
    """JAX refuses callbacks on a platform that it does not know. A TPU's need only `send` and `recv`, as we have."""
    from jax._src import callback
    from jax.interpreters import mlir

    original: Callable[..., Any] = callback.emit_python_callback

    @wraps(original)
    def emit(ctx: Any, *arguments: Any, **keywords: Any) -> Any:
        if tuple(ctx.module_context.platforms) == (PLATFORM,):
            ctx = ctx.replace(module_context=_AsTpu(ctx.module_context))
            keywords["partitioned"] = False
        return original(ctx, *arguments, **keywords)

    callback.emit_python_callback = mlir.emit_python_callback = emit
