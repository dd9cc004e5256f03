"""A run leaves the process that hosts it in working order."""

import os
import signal
import threading

import numpy as np
import pytest

LOOP = """%zero = stablehlo.constant dense<0> : tensor<i32>
%one = stablehlo.constant dense<1> : tensor<i32>
%trips = stablehlo.constant dense<200> : tensor<i32>
%n, %y = stablehlo.while(%i = %zero, %s = %x) : tensor<i32>, !t cond {
  %more = stablehlo.compare LT, %i, %trips : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.return %more : tensor<i1>
} do {
  %j = stablehlo.add %i, %one : tensor<i32>
  %t = stablehlo.add %s, %x : !t
  stablehlo.return %j, %t : tensor<i32>, !t
}"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::RuntimeWarning")
def test_a_child_forked_during_a_run_can_run_the_same_module(unary):
    module, x, done = unary("tensor<2048xf32>", LOOP), np.ones(2048, np.float32), threading.Event()
    module.run(x)

    def keep_running():
        while not done.is_set():
            module.run(x)

    busy = threading.Thread(target=keep_running)
    busy.start()
    try:
        for _ in range(40):
            if not (child := os.fork()):
                try:
                    signal.alarm(60)
                    os._exit(int(module.run(x).results[0][0] != 201))
                finally:
                    os._exit(2)
            assert os.waitpid(child, 0)[1] == 0
    finally:
        done.set()
        busy.join()
