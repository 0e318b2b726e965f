"""The person: a mouse and a keyboard of the compositor's own, which go past the portals."""

from jeepney import DBusAddress, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.support.waiting import wait_for

_SERVICE = "org.gnome.Mutter.RemoteDesktop"
_X_OFFSET = 8  # the tests number keys as X does
_NAMED = {"Escape": 9, "Tab": 23, "Return": 36, "space": 65, "F6": 72, "Super_L": 133}
_BUTTONS = {1: 0x110, 2: 0x112, 3: 0x111}


class Human:
    def __init__(self, screen):
        self._screen = screen
        self.x = open_dbus_connection(screen.env["DBUS_SESSION_BUS_ADDRESS"])
        self._session = DBusAddress("/org/gnome/Mutter/RemoteDesktop", _SERVICE, _SERVICE)
        (path,) = self._call("CreateSession")
        self._session = DBusAddress(path, _SERVICE, f"{_SERVICE}.Session")
        self._screen.input_log.persons_sessions.add(path)
        self._call("Start")
        # Each device is made by its first event, and a seat without a keyboard gives no window the focus.
        self.press(50)
        self.move(800, 20)

    def _call(self, method, signature=None, *arguments):
        message = new_method_call(self._session, method, signature, arguments)
        return unwrap_msg(self.x.send_and_get_reply(message, timeout=20))

    def _key(self, key, *, down):
        self._call("NotifyKeyboardKeycode", "ub", _NAMED.get(key, key) - _X_OFFSET, down)

    def hold(self, *keys):
        for key in keys:
            self._key(key, down=True)

    def let_go(self, *keys):
        for key in keys:
            self._key(key, down=False)

    def press(self, *keys):
        self.hold(*keys)
        self.let_go(*reversed(keys))

    def shove(self, across, down):
        self._call("NotifyPointerMotionRelative", "dd", across, down)

    def shove_unanswered(self, across, down):
        """For a compositor that is frozen."""
        self.x.send(new_method_call(self._session, "NotifyPointerMotionRelative", "dd", (across, down)))

    def move(self, x, y):
        def arrive():
            here = self.pointer
            return here == (x, y) or self.shove(x - here[0], y - here[1])

        wait_for(arrive, f"the pointer at {x}, {y}")

    def button(self, number, *, down):
        self._call("NotifyPointerButton", "ib", _BUTTONS[number], down)

    def scroll(self, notches):
        self._call("NotifyPointerAxisDiscrete", "ui", 0, notches)

    def click(self, x, y, button=1):
        self.move(x, y)
        self.button(button, down=True)
        self.button(button, down=False)

    @property
    def pointer(self):
        return self._screen.pointer()
