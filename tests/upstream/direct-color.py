"""A DirectColor window whose colormap is a falling ramp, so that its background of (32, 96, 224) shows as (223, 159, 31)."""

import ctypes
from ctypes import byref, c_char, c_int, c_long, c_uint, c_ulong, c_ushort, c_void_p


class VisualInfo(ctypes.Structure):
    _fields_ = (("visual", c_void_p), ("rest", c_ulong * 7))


class Color(ctypes.Structure):
    _fields_ = (("pixel", c_ulong), ("red", c_ushort), ("green", c_ushort), ("blue", c_ushort), ("flags", c_char))


x11 = ctypes.CDLL("libX11.so.6")
for name in ("XOpenDisplay", "XDefaultRootWindow", "XCreateColormap", "XCreateWindow"):
    getattr(x11, name).restype = c_void_p
DIRECT_COLOR, ALLOCATE_ALL, ALL_CHANNELS = 5, 1, b"\x07"
BACKGROUND, BORDER, COLORMAP = 1, 3, 13

display = c_void_p(x11.XOpenDisplay(None))
root = c_ulong(x11.XDefaultRootWindow(display))
info = VisualInfo()
x11.XMatchVisualInfo(display, 0, 24, DIRECT_COLOR, byref(info))
visual = c_void_p(info.visual)
colormap = x11.XCreateColormap(display, root, visual, ALLOCATE_ALL)
ramp = (Color * 256)(*(Color(level * 0x010101, *[(255 - level) * 257] * 3, ALL_CHANNELS) for level in range(256)))
x11.XStoreColors(display, c_ulong(colormap), ramp, 256)
# XSetWindowAttributes, as longs: the background pixel is the second, and the colormap the thirteenth.
attributes = (c_long * 14)()
attributes[1], attributes[12] = 0x2060E0, colormap
mask = c_ulong(1 << BACKGROUND | 1 << BORDER | 1 << COLORMAP)
window = x11.XCreateWindow(display, root, 0, 0, 200, 200, 0, c_int(24), c_uint(1), visual, mask, attributes)
x11.XMapWindow(display, c_ulong(window))
event = (c_long * 24)()
while True:
    x11.XNextEvent(display, event)
