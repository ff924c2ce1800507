"""No process that cilogic starts outlives it."""

import ctypes
import os
import signal
import sys

PR_SET_PDEATHSIG = 1
"""From Linux's `prctl.h`."""


def end_with(parent: int) -> None:
    """Have Linux kill this process when its parent ends, in whatever way. Every child calls this first.

    A thread that watched the parent would not do, since a solver may hold the interpreter lock for hours. To Linux the
    parent is the thread that started this process, so that thread must stay until the child's work is done.
    """
    # Ctrl-C reaches the whole process group, and the parent answers it for all.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        if os.getppid() != parent:  # It ended while this process was starting.
            os._exit(0)
