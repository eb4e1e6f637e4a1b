import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest

from tests.jobs.app import App
from tests.support.chromium import chromium_command
from tests.support.waiting import wait_until

pytestmark = pytest.mark.heavy

PAGE = """<!doctype html><meta charset="utf-8"><title>Workshop</title>
<form method="post">
  <p><label>Full name <input name="name" value="old"></label>
  <p><span>City</span> <input name="city">
  <p><select name="day" aria-label="Day"><option>Monday<option>Friday</select>
     <select aria-label="Room"><option>Hall<option>Hall</select>
  <p><label><input type="checkbox" name="lunch"> Lunch</label>
  <p><label><input type="radio" name="seat" value="front" checked> Front</label>
     <label><input type="radio" name="seat" value="back"> Back row</label>
  <p style="margin-top: 3000px"><button>Submit</button>
</form>
<div style="height: 0"><button style="position: fixed; top: 9px; right: 9px">Help</button></div>
<button style="position: absolute; left: 400px; top: 200px; z-index: 2">Delete account</button>
<button style="position: absolute; left: 400px; top: 200px; width: 200px">Underneath</button>
"""


@pytest.fixture
def site():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(PAGE.encode())

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.forms.append(dict(parse_qsl(body.decode())))
            self.do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.forms = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_fill_in_a_form(daemon, site, tmp_path):
    url = f"http://127.0.0.1:{site.server_port}/"
    with App(daemon, tmp_path, *chromium_command(url)) as chromium:
        page = chromium.window("Workshop")
        name = page.find("textbox", "Full name")["ref"]
        assert daemon.refusal("set_value", ref=name, value="x")["code"] == "foreground_required"
        page.act("set_value", "textbox", "Full name", value="Zoë 山田", allow_foreground=True)
        daemon.act("type", target="the City field", text="Köln")
        page.act("select", "combobox", "Day", option="Friday")
        room = page.find("combobox", "Room")["ref"]
        assert daemon.refusal("select", ref=room, option="Hall")["code"] == "ambiguous"
        page.act("toggle", "checkbox", "Lunch")
        page.act("select", "radio", "Back row")

        # The policy judges the button that is on top, not the one that comes later in the page.
        box = page.find("button", "Delete account")["box"]
        click = {"action": "click", "x": box["x1"] + 20, "y": box["y1"] + 9, "dry_run": True}
        wait_until(lambda: "Delete account" in daemon.post("/act", **click).text)

        submit = daemon.ref("Submit", window=page.id, include_offscreen=True)
        daemon.act("scroll_into_view", ref=submit)
        submit = page.find("button", "Submit")["ref"]
        assert page.find("button", "Help")["box"]
        assert daemon.refusal("click", ref=submit)["code"] == "confirmation_required"
        daemon.act("click", ref=submit, confirm=True)
        wait_until(lambda: site.forms, 60)

    expected = {"name": "Zoë 山田", "city": "Köln", "day": "Friday", "lunch": "on", "seat": "back"}
    assert site.forms == [expected]
