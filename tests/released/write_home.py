"""`python -m tests.released.write_home FOLDER` has this checkout store all that it can there.

FOLDER starts with what a person writes: config.toml, manifest.toml, vocabulary/ and plans/.
"""

import json
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tests.clients.hermes.conftest import Host
from tests.native.wayland.test_remembered_consent import PortalDouble, hang_up
from tests.support.answers import at
from tests.support.clients import run_cli
from tests.support.daemon import Daemon
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.virtual import VirtualDesktop
from theia_native.wayland.portal_bus import PortalBus
from theia_native.wayland.portal_session import PortalSession

TOKENS = {name: f"theia_not_a_secret_{name}" for name in ("full", "read", "metrics", "person")}
NOT_STORED = shutil.ignore_patterns("daemon.lock", "test-output.log")


def main(folder):
    with tempfile.TemporaryDirectory() as scratch, VirtualDesktop() as desktop:
        home = shutil.copytree(folder, Path(scratch, "home"))
        os.environ.update(THEIA_HOME=str(home), HERMES_HOME=str(home / "hermes"))
        # The daemon writes them anew in its own format. Random ones would look like a leak.
        (home / "tokens.json").write_text(json.dumps(TOKENS))
        with Probe("gtk", desktop.env, "Contact") as form:
            with Daemon(home, desktop.env, require_approval=False) as daemon:
                write_baseline(daemon, form, home / "bench")
                Host().call("capture_screen", window=form.title)
                daemon.act("click", target="Delete button", confirm=True)
            with Daemon(home, desktop.env) as daemon:
                write_history(daemon, form)
        write_consent(desktop, home)
        shutil.copytree(home, folder, ignore=NOT_STORED, dirs_exist_ok=True)


def succeed(*args):
    result = run_cli(*args)
    assert result.exit_code == 0, result.output


def write_baseline(daemon, form, folder):
    image = daemon.get("/capture", window=form.title).raise_for_status()
    x, y = map(int, image.headers["X-Screen-Origin"].split(","))
    cases = [{"description": "Purchase button", "box": None, "kind": "absent"}]
    for name, role in (("Apply", "button"), ("Next", "button"), ("Email", "field")):
        box = form.box(name)
        edges = [box.x - x, box.y - y, box.right - x, box.bottom - y]
        cases.append({"description": f"{name} {role}", "box": edges, "kind": role})
    folder.mkdir(exist_ok=True)
    (folder / "form.png").write_bytes(image.content)
    lines = (json.dumps({"image": "form.png", **case}) + "\n" for case in cases)
    (folder / "cases.jsonl").write_text("".join(lines))
    succeed("bench", folder, "--save-baseline", folder / "baseline.json", "--tolerance", 8)


def write_history(daemon, form):
    for plan in sorted((daemon.home / "plans").iterdir()):
        succeed("run", plan)
    daemon.act("click", **at(form.center("Next")), target_hint="Nächste", dry_run=True)
    daemon.act("toggle", ref=daemon.ref("Subscribe"))
    daemon.act("menu", path=["File", "New"], window=form.title)
    daemon.act("hotkey", keys="ctrl+a")
    daemon.refusal("hotkey", keys="win+l", dry_run=True)
    daemon.refusal("click", target="Invoices tab")
    daemon.refusal("open_app", command=["true"])
    daemon.post("/act", action="press", keys="tab", expect={"text": "Never", "timeout_ms": 100})
    with ThreadPoolExecutor(1) as background:
        for approve in (True, False):
            click = background.submit(daemon.post, "/act", action="click", target="Delete button")
            [asked] = wait_until(lambda: daemon.as_person("GET", "/approvals").json()["approvals"])
            daemon.as_person("POST", f"/approvals/{asked['id']}", approve=approve)
            click.result()
    for command in ("stop", "resume", "stop"):
        succeed(command)
    daemon.refusal("click", target="Apply button")


def write_consent(desktop, home):
    portal = PortalDouble()
    with closing(PortalBus(desktop.env)) as bus:
        bus.run(portal.serve(desktop.env["DBUS_SESSION_BUS_ADDRESS"]))
        session = PortalSession(bus, home)
        wait_until(lambda: session.check().status == "pass")
        bus.run(hang_up(portal.bus))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
