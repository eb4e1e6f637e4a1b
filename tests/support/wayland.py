"""Headless Wayland desktops, with the virtual desktop's buses and clean-up."""

import ast
import json
import os
import pwd
import shutil
import subprocess
import threading

from tests.support.waiting import wait_until
from theia_native.virtual import VirtualDesktop

START_SECONDS = 120


class _Wayland(VirtualDesktop):
    def __init__(self, socket_name):
        super().__init__()
        # DISPLAY stays set, as it does on a real Wayland desktop.
        self.env.update(
            WAYLAND_DISPLAY=socket_name,
            XDG_SESSION_TYPE="wayland",
            GDK_BACKEND="wayland",
            LIBGL_ALWAYS_SOFTWARE="1",
        )

    def run(self, *argv, check=True):
        options = {"env": self.env, "capture_output": True, "timeout": START_SECONDS}
        return subprocess.run([str(each) for each in argv], check=check, **options).stdout

    def _serve(self, *argv, **variables):
        self._servers.append(self._spawn(*argv, **variables))

    def _wait_until(self, predicate):
        return wait_until(predicate, START_SECONDS, lambda: self._log.read_text()[-2000:])


class Sway(_Wayland):
    def __init__(self):
        super().__init__("wayland-1")

    def swaymsg(self, *words):
        return self.run("swaymsg", "--socket", self._ipc, "--", *words)

    def _start_servers(self):
        self._start_buses()
        home = self._runtime / "sway"
        home.mkdir()
        config = home / "config"
        config.write_text(
            f"output HEADLESS-1 resolution {self.width}x{self.height}\nxwayland disable\n"
            "swaybg_command -\nfocus_follows_mouse no\nexec echo\n"
        )
        as_nobody = []
        if os.getuid() == 0:  # sway refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            as_nobody = ["setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}"]
            as_nobody.append("--clear-groups")
            shutil.chown(home, nobody.pw_uid)
            self._runtime.chmod(0o711)
        self._servers.append(self._run_until_ready(
            *as_nobody, "sway", "--config", str(config), XDG_RUNTIME_DIR=str(home), HOME=str(home),
            WLR_BACKENDS="headless", WLR_RENDERER="pixman", WLR_LIBINPUT_NO_DEVICES="1",
        ))  # fmt: skip
        (self._ipc,) = home.glob("sway-ipc.*")
        self.env.update(WAYLAND_DISPLAY=str(home / "wayland-1"), SWAYSOCK=str(self._ipc))


class Gnome(_Wayland):
    """GNOME Shell with the real portals, and a stand-in for the person at the consent dialog.

    The stand-in gives `answer` (share, view_only or cancel), or leaves the dialog open while that
    is None. It sees and clicks through the Shell's scripting, which Theia does not use.
    """

    def __init__(self, layout="us"):
        super().__init__("wayland-0")
        self.answer = "share"
        self._layout = layout
        self._leaving = threading.Event()
        self._person = None
        # The Shell needs a system bus to start, but nothing on it.
        self.env.update(
            XDG_CURRENT_DESKTOP="GNOME", DBUS_SYSTEM_BUS_ADDRESS=f"unix:path={self._runtime}/system"
        )

    def stop(self):
        self._leaving.set()
        if self._person is not None:
            self._person.join()
        super().stop()

    def evaluate(self, script):
        printed = self.run(
            "gdbus", "call", "--session", "--dest", "org.gnome.Shell", "--object-path",
            "/org/gnome/Shell", "--method", "org.gnome.Shell.Eval", json.dumps(script), check=False,
        ).decode()  # fmt: skip
        if not printed.startswith("(true, "):
            return None
        return json.loads(ast.literal_eval(printed.replace("true", "True", 1))[1] or "null")

    def use_layouts(self, *names):
        sources = [("xkb", name) for name in names]
        self.run("gsettings", "set", "org.gnome.desktop.input-sources", "sources", sources)

    def _start_servers(self):
        self._servers.append(self._run_until_ready(
            "dbus-daemon", "--config-file", str(self._empty_bus_config()), "--nofork",
            "--print-address",
        ))  # fmt: skip
        self._start_buses()
        for setting in (
            "org.gnome.desktop.interface enable-animations false",
            "org.gnome.desktop.interface enable-hot-corners false",
            "org.gnome.desktop.notifications show-banners false",
            "org.gnome.desktop.peripherals.keyboard repeat false",  # A busy machine would repeat.
            "org.gnome.shell welcome-dialog-last-shown-version '999'",
        ):
            self.run("gsettings", "set", *setting.split())
        self.use_layouts(self._layout)
        self._serve("pipewire")
        self._wait_until((self._runtime / "pipewire-0").exists)
        self._serve("wireplumber")
        self._serve(
            "gnome-shell", "--headless", "--wayland", "--no-x11", "--unsafe-mode",
            "--virtual-monitor", f"{self.width}x{self.height}",
        )  # fmt: skip
        self._wait_until(lambda: self.evaluate("Main.layoutManager._startingUp === false"))
        self.evaluate(
            "global.mouse = imports.gi.Clutter.get_default_backend().get_default_seat()"
            ".create_virtual_device(0); 0"
        )
        self._wait_until(lambda: self.evaluate("Main.overview.hide(); !Main.overview.visible"))
        self._leaving.clear()
        self._person = threading.Thread(target=self._answer_dialogs, daemon=True)
        self._person.start()

    def _empty_bus_config(self):
        config = self._runtime / "system.conf"
        config.write_text(
            f"<busconfig><listen>{self.env['DBUS_SYSTEM_BUS_ADDRESS']}</listen>"
            '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/>'
            '<allow own="*"/></policy></busconfig>'
        )
        return config

    def consent_dialog(self):
        """Its id and frame, once it is on the screen."""
        return self.evaluate(
            "global.get_window_actors().filter(a => a.visible).map(a => a.meta_window)"
            ".filter(w => w.wm_class === 'xdg-desktop-portal-gnome' && w.has_focus())"
            ".map(w => [w.get_id(), w.get_frame_rect()])"
            ".map(([id, r]) => [id, r.x, r.y, r.width, r.height])[0]"
        )

    def _answer_dialogs(self):
        answered = dialog = None
        while not self._leaving.wait(0.3):
            earlier, dialog = dialog, self.answer and self.consent_dialog()
            if not dialog or dialog != earlier or dialog[0] == answered:
                continue
            answered, left, top, width, height = dialog
            if self.answer == "share":
                self._click(left + width - 70, top + height - 78)
            self._click(left + (45 if self.answer == "cancel" else width - 45), top + 23)

    def _click(self, x, y):
        for step in (f"absolute_motion(0, {x}, {y})", "button(0, 1, 1)", "button(0, 1, 0)"):
            self.evaluate(f"global.mouse.notify_{step}")
            self._leaving.wait(0.2)
