"""Exports distilgpt2 from JAX, runs it with stablehlo-interp on its published weights, and checks the logits.

Needs `pip install jax huggingface_hub safetensors`, and Linux or macOS. The first run downloads 353 MB.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

MODEL = "distilbert/distilgpt2"
LAYERS, HEADS, VOCABULARY, CONTEXT = 6, 12, 50257, 1024
MOST_ERROR = 1e-3

# A child's peak memory starts at that of its parent, so a bare interpreter starts and measures the run.
LAUNCHER = """import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)
sys.exit(os.waitstatus_to_exitcode(status))"""

Weights = dict[str, jax.Array]


def linear(weights: Weights, name: str, x: jax.Array) -> jax.Array:
    return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


def layer_norm(weights: Weights, name: str, x: jax.Array) -> jax.Array:
    centred = x - x.mean(-1, keepdims=True)
    normal = centred * jax.lax.rsqrt((centred * centred).mean(-1, keepdims=True) + 1e-5)
    return normal * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def attention(weights: Weights, name: str, x: jax.Array) -> jax.Array:
    packed = linear(weights, f"{name}.c_attn", x).reshape(len(x), 3, HEADS, -1)
    mixed = jax.nn.dot_product_attention(packed[:, 0], packed[:, 1], packed[:, 2], is_causal=True)
    return linear(weights, f"{name}.c_proj", mixed.reshape(x.shape))


@jax.jit
def logits(weights: Weights, tokens: jax.Array) -> jax.Array:
    """`weights` has the keys of the .safetensors file, so the export's arguments are named after them."""
    embedding = weights["transformer.wte.weight"]
    x = embedding[tokens] + weights["transformer.wpe.weight"][: len(tokens)]
    for layer in range(LAYERS):
        name = f"transformer.h.{layer}"
        x += attention(weights, f"{name}.attn", layer_norm(weights, f"{name}.ln_1", x))
        hidden = linear(weights, f"{name}.mlp.c_fc", layer_norm(weights, f"{name}.ln_2", x))
        x += linear(weights, f"{name}.mlp.c_proj", jax.nn.gelu(hidden))
    return layer_norm(weights, "transformer.ln_f", x) @ embedding.T


def measure(command: list[str | Path]) -> tuple[float, float, float]:
    """Runs a command, and returns its seconds on the clock, its processor seconds and its peak bytes."""
    run = subprocess.run([sys.executable, "-IS", "-c", LAUNCHER, *command], stdout=subprocess.PIPE, text=True)
    if run.returncode != 0:
        sys.exit(f"{command[0]} failed")
    seconds, processor_seconds, peak = map(float, run.stdout.splitlines()[-1].split())
    return seconds, processor_seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--interp", default="stablehlo-interp", help="the command to run (default: %(default)s)")
    parser.add_argument("--tokens", type=int, default=128, help="the length of the prompt (default: %(default)s)")
    options = parser.parse_args()
    if not 1 <= options.tokens <= CONTEXT:
        parser.error(f"--tokens must be from 1 to {CONTEXT}")

    path = hf_hub_download(MODEL, "model.safetensors")
    # The file also holds each layer's causal mask, which is no weight.
    weights = {key: jnp.asarray(array) for key, array in load_file(path).items() if not key.endswith(".attn.bias")}
    tokens = np.random.default_rng(0).integers(VOCABULARY, size=options.tokens, dtype=np.int32)
    expected = np.asarray(logits(weights, tokens))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        program, prompt = folder / "distilgpt2.mlirbc", folder / "tokens.npy"
        program.write_bytes(jax.export.export(logits)(weights, tokens).mlir_module_serialized)
        np.save(prompt, tokens)
        seconds, processor_seconds, peak = measure(
            [options.interp, program, "--input", path, "--input", prompt, "--output-dir", folder]
        )
        error = np.abs(np.load(folder / "result_0.npy") - expected).max()

    weight_bytes = sum(array.nbytes for array in weights.values())
    print(f"largest logit error  {error:.1e}, among logits as large as {np.abs(expected).max():.0f}")
    print(f"time                 {seconds:.2f} s ({processor_seconds:.2f} s of processor time)")
    print(f"peak memory          {peak / 1e6:.0f} MB, {peak / weight_bytes:.2f} times the weights")
    if not error <= MOST_ERROR:
        sys.exit(f"the error is over {MOST_ERROR}")


if __name__ == "__main__":
    main()
