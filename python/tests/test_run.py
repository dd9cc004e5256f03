import _thread
import itertools
import signal
import threading

import ml_dtypes
import numpy as np
import pytest
import stablehlo_oracle as oracle
from stablehlo_oracle._arrays import DTYPES

ECHO = """!t = tensor<2xi32>
func.func @main(%t: !stablehlo.token) {
  %a, %b, %u = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (!t, !t, !stablehlo.token)
  %v = "stablehlo.outfeed"(%b, %a, %u) : (!t, !t, !stablehlo.token) -> !stablehlo.token
  return
}"""
ENDLESS = """%started = stablehlo.custom_call @started(%x) {has_side_effect = true} : (!t) -> !t
%y = stablehlo.while(%i = %started) : !t cond {
  %true = stablehlo.constant dense<true> : tensor<i1>
  stablehlo.return %true : tensor<i1>
} do { stablehlo.return %i : !t }"""
SCALE = """%y = stablehlo.custom_call @scale(%x) {api_version = 4 : i32,
  backend_config = {factor = 2.5 : f32, sizes = array<i64: 1, 2>, inner = {mode = "up"}}} : (!t) -> !t"""


@pytest.mark.parametrize("name", DTYPES)
def test_each_dtype_means_the_same_on_both_sides(unary, name):
    numbers = [1] if name == "i1" else [1, 2] if name[0] == "u" or name.endswith("FNU") else [1, -2]
    module, array = unary(f"tensor<?x{name}>"), np.array(numbers).astype(DTYPES[name])
    for given in (array, numbers):
        (result,) = module.run(given).results
        assert (result.dtype, result.tobytes()) == (array.dtype, array.tobytes())


def test_arrays_of_any_layout_go_in_and_writable_ones_come_out(unary):
    module, x = unary("tensor<?x?xf32>"), np.arange(24, dtype=np.float32).reshape(4, 6)
    for given in (x.T, x[::-1, ::2], x[:1, ::2], x.astype(">f4"), np.broadcast_to(x[0], (2, 6)), x[:0]):
        (result,) = module.run(given).results
        np.testing.assert_array_equal(result, given)
        assert result.flags.writeable and not np.shares_memory(result, x)
    assert unary("tensor<bf16>").run(0.5).results == [ml_dtypes.bfloat16(0.5)]


def test_a_list_of_integers_is_converted_exactly_or_refused(unary):
    odd = 2**53 + 1
    exact = [
        ("ui64", [2**64 - 1, 1]),
        ("ui64", [np.uint64(odd), np.int64(1)]),
        ("i64", [odd, -2.0]),
        ("f32", [2**70, 1]),
    ]
    for name, numbers in exact:
        assert unary(f"tensor<2x{name}>").run(numbers).results[0].tolist() == [int(number) for number in numbers]
    for name in ("f64", "ui64", "complex<f64>"):
        for numbers in ([odd, 0.5], [2**63 + 1, -1], [2**63 + 1, -1.0], [2**64 + 1, 0], [10**400, 0], [odd, 1j]):
            with pytest.raises(oracle.BadDataError, match="element_type"):
                unary(f"tensor<2x{name}>").run(numbers)


def test_wrong_calls_are_refused(unary):
    module = unary("tensor<f32>")
    for arguments in ([], [0.1], [[1.0]], [1, 2]):
        with pytest.raises(oracle.BadDataError):
            module.run(*arguments)
    for arguments, options in [(["text"], {}), ([None], {}), ([1], {"thread": 1}), ([1], {"keywords": {"x": 1}})]:
        with pytest.raises(TypeError):
            module.run(*arguments, **options)
    for options in ({"engine": "gpu"}, {"timeout": -1}):
        with pytest.raises(ValueError):
            module.run(1, **options)


def test_any_iterable_is_an_infeed():
    endless = ([n, n] for n in itertools.count(1))
    stack = np.array([[1, 1], [2, 2]])
    for infeed in (endless, stack, zip(stack[:1], stack[1:], strict=True)):
        assert np.array(oracle.run(ECHO, infeed=infeed).outfeed).tolist() == [[2, 2], [1, 1]]
    assert next(endless) == [3, 3]
    with pytest.raises(oracle.BadDataError, match="empty after 1 entry"):
        oracle.run(ECHO, infeed=stack[:1])


def test_a_custom_call_runs_on_the_callers_thread(unary):
    def scale(call):
        assert threading.current_thread() is threading.main_thread()
        assert (call.attributes["sizes"], call.attributes["inner"]) == ([1, 2], {"mode": "up"})
        assert (call.target, call.result_types[0].shape) == ("scale", (2,))
        return call.operands[0] * call.attributes["factor"]

    module = unary("tensor<2xf32>", SCALE)
    assert module.run([2, 4], custom_calls={"scale": scale}).results[0].tolist() == [5, 10]
    with pytest.raises(oracle.CannotJudgeError, match="2 results, not 1"):
        module.run([2, 4], custom_calls={"scale": lambda call: call.operands * 2})
    with pytest.raises(oracle.CannotJudgeError, match="unknown custom call"):
        module.run([2, 4])


def test_an_exception_of_the_callers_code_reaches_the_caller(unary):
    with pytest.raises(ZeroDivisionError):
        oracle.run(ECHO, infeed=([1 // n] * 2 for n in (1, 0)))
    with pytest.raises(KeyError):
        unary("tensor<f32>", SCALE).run(1, custom_calls={"scale": lambda call: call.attributes["absent"]})


@pytest.fixture
def heeding_ctrl_c():
    """A process that a shell starts in the background ignores the signal."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.usefixtures("heeding_ctrl_c")
def test_other_threads_go_on_and_ctrl_c_ends_a_run(unary):
    def started(call):
        # The timer's thread needs the GIL.
        threading.Timer(0.05, _thread.interrupt_main).start()
        return call.operands

    with pytest.raises(KeyboardInterrupt):
        unary("tensor<i32>", ENDLESS).run(1, custom_calls={"started": started}, timeout=60)


def test_limits_raise_and_leave_the_process_alive(unary):
    with pytest.raises(oracle.CannotJudgeError, match="timeout"):
        unary("tensor<i32>", ENDLESS).run(1, custom_calls={"started": lambda call: 1}, timeout=0.01)
    ty = f"tensor<{2**50}xi64>"
    with pytest.raises(oracle.CannotJudgeError, match="memory"):
        body = f"%y = stablehlo.iota dim = 0 : {ty}\nreturn %y : {ty}"
        oracle.run(f"func.func @main() -> {ty} {{ {body} }}", max_memory=2**30)


def test_sanitize_warns(unary):
    outputs = unary("tensor<i32>", "%y = stablehlo.divide %x, %x : !t").run(0, sanitize=True)
    assert [warning.code for warning in outputs.warnings] == ["run.open_behaviour"]


def test_a_back_end_conforms_within_rounding_or_a_stated_tolerance(unary):
    module, x = unary("tensor<8xf32>", "%y = stablehlo.exponential %x : !t"), np.arange(8, dtype=np.float32)
    oracle.assert_conforms(module, x, results=np.nextafter(np.exp(x), 0))
    rough = np.exp(x) * np.float32(1.001)
    oracle.assert_conforms(module, x, results=[rough], rtol=2e-3)
    for results, tolerance in [(rough, {}), (rough, {"atol": 0}), (rough[:4], {}), ([], {})]:
        with pytest.raises(oracle.MismatchError):
            oracle.assert_conforms(module, x, results=results, **tolerance)


def test_the_outfeed_is_judged_when_given():
    stack = np.array([[1, 1], [2, 2]])
    oracle.assert_conforms(ECHO, infeed=stack, results=[], outfeed=stack[::-1])
    with pytest.raises(AssertionError, match="outfeed_0"):
        oracle.assert_conforms(ECHO, infeed=stack, results=[], outfeed=stack)
