"""An X server without a screen, and what a window manager, a keyboard and a mouse would do on it.

Every call returns once the server has acted on it. A program that is shown there acts later, and
is_answered() tells when it has caught up, however slow the machine.
"""

import ctypes
import subprocess
from ctypes import POINTER, byref, c_char_p, c_int, c_long, c_uint, c_ulong, c_void_p

CLIENT_MESSAGE = 33
SUBSTRUCTURE_NOTIFY = 1 << 19
IS_VIEWABLE = 2
Z_PIXMAP = 2
MODIFIERS = {"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L"}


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


class Attributes(ctypes.Structure):
    _fields_ = [
        *((name, c_int) for name in ("x", "y", "width", "height", "border_width", "depth")),
        ("visual_to_colormap", c_long * 8),
        ("map_installed", c_int),
        ("map_state", c_int),
        ("rest", c_long * 8),
    ]


xlib = ctypes.CDLL("libX11.so.6")
xtest = ctypes.CDLL("libXtst.so.6")
xlib.XOpenDisplay.restype = xlib.XGetImage.restype = c_void_p
xlib.XKeysymToKeycode.restype = ctypes.c_ubyte
for function in "XInternAtom XDefaultRootWindow XStringToKeysym XkbKeycodeToKeysym XGetPixel".split():
    getattr(xlib, function).restype = c_ulong

# A window may have closed by the time that it is asked about, which by default ends this process.
ignore_error = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda display, error: 0)
xlib.XSetErrorHandler(ignore_error)


class Server:
    def __init__(self, size):
        self.size = size
        # Without GLX, the server does not load Mesa, which is most of its start.
        options = f"-displayfd 1 -screen 0 {size[0]}x{size[1]}x24 -nolisten tcp -extension GLX"
        self.process = subprocess.Popen(
            ["Xvfb", *options.split(), "-terminate"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.name = ":" + self.process.stdout.readline().decode().strip()
        self.display = c_void_p(xlib.XOpenDisplay(self.name.encode()))
        assert self.display, f"cannot open the display {self.name}"
        self.root = c_ulong(xlib.XDefaultRootWindow(self.display))
        self.n_pings = 0
        xlib.XSelectInput(self.display, self.root, c_long(SUBSTRUCTURE_NOTIFY))
        xlib.XAutoRepeatOff(self.display)

    def close(self):
        xlib.XCloseDisplay(self.display)
        with self.process:
            self.process.terminate()

    def sync(self):
        xlib.XSync(self.display, False)

    def atom(self, name):
        return xlib.XInternAtom(self.display, c_char_p(name), False)

    def read_property(self, window, name):
        """Return its bytes, of which a 32-bit number takes those of a long."""
        kind, bits, count, rest, data = c_ulong(), c_int(), c_ulong(), c_ulong(), c_void_p()
        wanted = c_ulong(self.atom(name)), c_long(0), c_long(1 << 20), False, c_ulong(0)
        results = map(byref, (kind, bits, count, rest, data))
        if xlib.XGetWindowProperty(self.display, c_ulong(window), *wanted, *results) or not data:
            return b""
        value = ctypes.string_at(data, count.value * (ctypes.sizeof(c_long) if bits.value == 32 else 1))
        xlib.XFree(data)
        return value

    def get_attributes(self, window):
        """They are all 0 for a window that has closed."""
        attributes = Attributes()
        xlib.XGetWindowAttributes(self.display, c_ulong(window), byref(attributes))
        return attributes

    def list_windows(self, pid):
        """The windows, dialogs and popups that a process has on show, from the bottom up."""
        unused, children, count = c_ulong(), POINTER(c_ulong)(), c_uint()
        xlib.XQueryTree(self.display, self.root, *map(byref, (unused, unused, children, count)))
        windows = children[: count.value]
        xlib.XFree(children)
        return [
            window
            for window in windows
            if self.get_attributes(window).map_state == IS_VIEWABLE
            and self.read_property(window, b"_NET_WM_PID") == bytes(c_long(pid))
        ]

    def get_title(self, window):
        return self.read_property(window, b"_NET_WM_NAME").decode()

    def get_size(self, window):
        attributes = self.get_attributes(window)
        return attributes.width, attributes.height

    def move_window(self, window, x, y):
        xlib.XMoveWindow(self.display, c_ulong(window), x, y)
        self.sync()

    def resize_window(self, window, width, height):
        xlib.XResizeWindow(self.display, c_ulong(window), width, height)
        self.sync()

    def focus(self, window):
        """When that window closes, keys go nowhere until another is given the focus."""
        xlib.XSetInputFocus(self.display, c_ulong(window), 0, c_ulong(0))
        self.sync()

    def move_pointer(self, x, y):
        xtest.XTestFakeMotionEvent(self.display, 0, x, y, c_ulong(0))
        self.sync()

    def set_button(self, button, is_down):
        xtest.XTestFakeButtonEvent(self.display, button, is_down, c_ulong(0))
        self.sync()

    def find_keys(self, name):
        """The codes of the keys that give a character or a named symbol, with Shift if need be."""
        name = MODIFIERS.get(name, name)
        symbol = ord(name) if len(name) == 1 else xlib.XStringToKeysym(name.encode())
        code = xlib.XKeysymToKeycode(self.display, c_ulong(symbol))
        assert symbol and code, f"the keyboard has no key for {name!r}"
        is_plain = xlib.XkbKeycodeToKeysym(self.display, code, 0, 0) == symbol
        return [code] if is_plain else [*self.find_keys("shift"), code]

    def set_keys(self, names, is_down):
        codes = [code for name in names for code in self.find_keys(name)]
        for code in codes if is_down else reversed(codes):
            xtest.XTestFakeKeyEvent(self.display, code, is_down, c_ulong(0))
        self.sync()

    def press(self, *names):
        """Press keys together, and release them."""
        self.set_keys(names, True)
        self.set_keys(names, False)

    def get_pixel(self, x, y):
        area = x, y, 1, 1
        image = c_void_p(xlib.XGetImage(self.display, self.root, *area, c_long(-1), Z_PIXMAP))
        assert image, f"{x}, {y} is not on the screen"
        color = xlib.XGetPixel(image, 0, 0) & 0xFFFFFF
        xlib.XDestroyImage(image)
        return tuple(color.to_bytes(3, "big"))

    def ping(self, window):
        self.n_pings += 1
        event = ClientMessage(
            type=CLIENT_MESSAGE,
            window=window,
            message_type=self.atom(b"WM_PROTOCOLS"),
            format=32,
            data=(self.atom(b"_NET_WM_PING"), self.n_pings, window),
        )
        xlib.XSendEvent(self.display, c_ulong(window), False, c_long(0), byref(event))
        self.sync()

    def is_answered(self, window):
        """Whether the window has answered the last ping, or has closed. If so, its program has read
        all earlier input, and the server has drawn all that the program drew before it answered.
        """
        event = ClientMessage()
        answer = [self.atom(b"_NET_WM_PING"), self.n_pings]
        while xlib.XPending(self.display):
            xlib.XNextEvent(self.display, byref(event))
            if event.type == CLIENT_MESSAGE and event.data[:2] == answer:
                return True
        return self.get_attributes(window).width == 0
