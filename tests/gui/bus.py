"""Calls over D-Bus, with values in GVariant's text format.

It uses GIO through ctypes, since only the system's own Python has GIO's bindings.
"""

import ctypes
from ctypes import POINTER, byref, c_char_p, c_int, c_uint32, c_void_p

IS_CLIENT_OF_A_BUS = 1 | 8
TIMED_OUT = 24


class GError(ctypes.Structure):
    _fields_ = [("domain", c_uint32), ("code", c_int), ("message", c_char_p)]


class BusError(Exception):
    pass


gio = ctypes.CDLL("libgio-2.0.so.0")
gio.g_variant_print.restype = c_char_p


def call_gio(name, *arguments):
    """Call a function that returns a pointer and takes a GError last."""
    function, error = getattr(gio, name), POINTER(GError)()
    function.restype = c_void_p
    arguments = [value.encode() if isinstance(value, str) else value for value in arguments]
    result = function(*arguments, byref(error))
    if error:
        is_late = (error[0].domain, error[0].code) == (gio.g_io_error_quark(), TIMED_OUT)
        raise (TimeoutError if is_late else BusError)(error[0].message.decode())
    return c_void_p(result)


class Bus:
    def __init__(self, address, timeout_s):
        self.address = address
        self.timeout_ms = 1000 * timeout_s
        self.connection = call_gio(
            "g_dbus_connection_new_for_address_sync", address, IS_CLIENT_OF_A_BUS, None, None
        )

    def close(self):
        gio.g_dbus_connection_close_sync(self.connection, None, None)
        gio.g_object_unref(self.connection)

    def call(self, name, path, method, arguments="()"):
        """`method` starts with its interface. `arguments` and the result are tuples, as text."""
        parameters = call_gio("g_variant_parse", None, arguments, None, None)
        target = self.connection, name, path, *method.rsplit(".", 1)
        reply = call_gio("g_dbus_connection_call_sync", *target, parameters, None, 0, self.timeout_ms, None)
        return gio.g_variant_print(reply, True).decode()

    def has_owner(self, name):
        daemon = "org.freedesktop.DBus"
        return self.call(daemon, "/", f"{daemon}.NameHasOwner", f"({name!r},)") == "(true,)"
