"""The entry points of the three commands."""

import signal
import sys
from collections.abc import Callable

from . import _native


def _start(command: Callable[[list[str]], int]) -> int:
    # Python's handler only sets a flag, which nothing would look at until the command ends.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command(sys.argv)


def verify() -> int:
    return _start(_native.verify_command)


def interp() -> int:
    return _start(_native.interp_command)


def conform() -> int:
    return _start(_native.conform_command)
