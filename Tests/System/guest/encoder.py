"""A rotary encoder made with uinput, as the kernel's driver presents one. Each line of input turns it by 1 or -1."""

import fcntl
import os
import struct
import sys

UI_DEV_CREATE, UI_DEV_SETUP, UI_SET_EVBIT, UI_SET_RELBIT = 0x5501, 0x405C5503, 0x40045564, 0x40045566
EV_SYN, EV_REL, REL_HWHEEL = 0, 2, 6

device = os.open("/dev/uinput", os.O_WRONLY)
fcntl.ioctl(device, UI_SET_EVBIT, EV_REL)
fcntl.ioctl(device, UI_SET_RELBIT, REL_HWHEEL)
fcntl.ioctl(device, UI_DEV_SETUP, struct.pack("4H80sI", 0, 0, 0, 0, b"Test encoder", 0))
fcntl.ioctl(device, UI_DEV_CREATE)

for line in sys.stdin:
    events = [(EV_REL, REL_HWHEEL, int(line)), (EV_SYN, 0, 0)]
    os.write(device, b"".join(struct.pack("llHHi", 0, 0, *event) for event in events))
