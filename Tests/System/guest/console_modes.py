"""Prints the modes of the active console, or with `reset` switches its text and its keyboard on. Usage: [reset]"""

import fcntl
import os
import sys

KDSETMODE, KDGETMODE, KDGKBMODE, KDSKBMODE = 0x4B3A, 0x4B3B, 0x4B44, 0x4B45
KD_TEXT, K_UNICODE, K_OFF = 0, 3, 4

console = os.open("/dev/tty0", os.O_WRONLY | os.O_NOCTTY)
if sys.argv[1:] == ["reset"]:
    fcntl.ioctl(console, KDSKBMODE, K_UNICODE)
    fcntl.ioctl(console, KDSETMODE, KD_TEXT)
else:
    display, keyboard = (fcntl.ioctl(console, request, bytes(4))[0] for request in (KDGETMODE, KDGKBMODE))
    print("text," if display == KD_TEXT else "graphics,", "keyboard", "off" if keyboard == K_OFF else "on")
