"""Learns when a window has read all the input that was sent to it, however slow the machine."""

import ctypes
from ctypes import c_char_p, c_int, c_long, c_ulong, c_void_p

CLIENT_MESSAGE = 33
SUBSTRUCTURE_NOTIFY = 1 << 19


class ClientMessage(ctypes.Structure):
    _fields_ = [
        ("type", c_int),
        ("serial", c_ulong),
        ("send_event", c_int),
        ("display", c_void_p),
        ("window", c_ulong),
        ("message_type", c_ulong),
        ("format", c_int),
        ("data", c_long * 5),
        ("rest_of_the_event", c_long * 24),
    ]


xlib = ctypes.CDLL("libX11.so.6")
xlib.XOpenDisplay.restype = c_void_p
xlib.XInternAtom.restype = xlib.XDefaultRootWindow.restype = c_ulong

# A window may have closed by the time that it is pinged, which by default ends this process.
ignore_error = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda display, error: 0)
xlib.XSetErrorHandler(ignore_error)


class Pinger:
    """Pings as a window manager does. The answer comes after every earlier event has been read."""

    def __init__(self, name):
        self.display = c_void_p(xlib.XOpenDisplay(name.encode()))
        assert self.display, f"cannot open the display {name}"
        self.serial = 0
        self.window = None
        root = c_ulong(xlib.XDefaultRootWindow(self.display))
        xlib.XSelectInput(self.display, root, c_long(SUBSTRUCTURE_NOTIFY))

    def close(self):
        xlib.XCloseDisplay(self.display)

    def atom(self, name):
        return xlib.XInternAtom(self.display, c_char_p(name), False)

    def ping(self, window):
        self.serial += 1
        self.window = c_ulong(window)
        event = ClientMessage(
            type=CLIENT_MESSAGE,
            window=window,
            message_type=self.atom(b"WM_PROTOCOLS"),
            format=32,
            data=(self.atom(b"_NET_WM_PING"), self.serial, window),
        )
        xlib.XSendEvent(self.display, self.window, False, c_long(0), ctypes.byref(event))
        xlib.XFlush(self.display)

    def is_answered(self):
        """A window that has closed counts as having answered."""
        event = ClientMessage()
        answer = [self.atom(b"_NET_WM_PING"), self.serial]
        while xlib.XPending(self.display):
            xlib.XNextEvent(self.display, ctypes.byref(event))
            if event.type == CLIENT_MESSAGE and event.data[:2] == answer:
                return True
        return not xlib.XGetWindowAttributes(self.display, self.window, ctypes.byref(event))
