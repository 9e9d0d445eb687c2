"""A multi-touch screen made with uinput. Each line of input puts fingers at `x,y` places. Usage: WIDTH HEIGHT"""

import fcntl
import os
import struct
import sys

UI_DEV_CREATE, UI_DEV_SETUP, UI_ABS_SETUP = 0x5501, 0x405C5503, 0x401C5504
UI_SET_EVBIT, UI_SET_KEYBIT, UI_SET_PROPBIT = 0x40045564, 0x40045565, 0x4004556E
EV_SYN, EV_KEY, EV_ABS, BTN_TOUCH, INPUT_PROP_DIRECT = 0, 1, 3, 0x14A, 1
ABS_X, ABS_Y, MT_SLOT, MT_X, MT_Y, MT_TRACKING_ID = 0, 1, 0x2F, 0x35, 0x36, 0x39

right, bottom = (int(side) - 1 for side in sys.argv[1:])
device = os.open("/dev/uinput", os.O_WRONLY)
fcntl.ioctl(device, UI_SET_PROPBIT, INPUT_PROP_DIRECT)
fcntl.ioctl(device, UI_SET_EVBIT, EV_KEY)
fcntl.ioctl(device, UI_SET_KEYBIT, BTN_TOUCH)
fcntl.ioctl(device, UI_SET_EVBIT, EV_ABS)
for axis, most in {ABS_X: right, ABS_Y: bottom, MT_X: right, MT_Y: bottom, MT_SLOT: 4, MT_TRACKING_ID: 99}.items():
    fcntl.ioctl(device, UI_ABS_SETUP, struct.pack("H6i", axis, 0, 0, most, 0, 0, 0))
fcntl.ioctl(device, UI_DEV_SETUP, struct.pack("4H80sI", 0, 0, 0, 0, b"Test touch screen", 0))
fcntl.ioctl(device, UI_DEV_CREATE)

for line in sys.stdin:
    events = []
    for finger, place in enumerate(line.split()):
        x, y = map(int, place.split(","))
        events += [(EV_ABS, MT_SLOT, finger), (EV_ABS, MT_TRACKING_ID, finger), (EV_ABS, MT_X, x), (EV_ABS, MT_Y, y)]
    events += [(EV_KEY, BTN_TOUCH, 1), (EV_SYN, 0, 0)]
    os.write(device, b"".join(struct.pack("llHHi", 0, 0, *event) for event in events))
