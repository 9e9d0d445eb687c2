"""Holds one thread of a process still, as a driver that hangs would, until the process dies. Usage: TID"""

import ctypes
import os
import sys

PTRACE_SEIZE, PTRACE_INTERRUPT, WAIT_FOR_THREADS = 0x4206, 0x4207, 0x40000000

thread = int(sys.argv[1])
for request in (PTRACE_SEIZE, PTRACE_INTERRUPT):
    if ctypes.CDLL(None).ptrace(request, thread, None, None) != 0:
        sys.exit(f"cannot trace thread {thread}")
while os.WIFSTOPPED(os.waitpid(thread, WAIT_FOR_THREADS)[1]):
    pass
