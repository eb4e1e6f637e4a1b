"""A real daemon in its own process, and an HTTP client for it."""

import copy
import json
import os
import subprocess
import sys
from pathlib import Path

import httpx

from tests.support.waiting import wait_until
from theia_native.children import spawn_bound


class Daemon:
    """Listening once constructed. Keyword arguments are settings, passed as THEIA_* variables.

    `get` and `post` give the response, whatever its status; `ok`, `act` and the other helpers
    assert a 2xx and give the JSON.
    """

    def __init__(self, home, env=None, args=(), wrapper=(), log=None, **settings):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        inherited = os.environ if env is None else env
        self.env = {
            **inherited,
            "THEIA_HOME": str(self.home),
            **{f"THEIA_{name.upper()}": str(value) for name, value in settings.items()},
        }
        self._log = log or self.home / "test-output.log"
        announcement = self.home / "daemon.json"
        announcement.unlink(missing_ok=True)
        with self._log.open("ab") as log:
            self.process = spawn_bound(
                [*wrapper, sys.executable, "-m", "theia_daemon", "serve", "--port", "0", *args],
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        wait_until(lambda: announcement.exists() or self.process.poll() is not None, 120, self.log)
        assert self.process.poll() is None, self.log()
        info = json.loads(announcement.read_bytes())
        self.url, self.token, self.pid = info["url"], info["token"], info["pid"]
        self.http = self.client(self.token)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.http.close()
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def client(self, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(
            base_url=self.url, headers=headers, timeout=180, trust_env=False, verify=False
        )

    def in_session(self, name):
        """The same helpers, for a caller of that session."""
        caller = copy.copy(self)
        caller.http = self.client(self.token)
        caller.http.headers["X-Theia-Session"] = name
        return caller

    def token_named(self, name):
        """full, read, metrics or person."""
        return json.loads((self.home / "tokens.json").read_bytes())[name]

    def as_person(self, method, path, **body):
        with self.client(self.token_named("person")) as person:
            return person.request(method, path, json=body or None)

    def get(self, path, **query):
        return self.http.get(path, params=query)

    def post(self, path, /, **body):
        return self.http.post(path, json=body)

    def ok(self, path, /, **body):
        response = self.post(path, **body)
        assert response.is_success, f"{response.status_code} {response.text}"
        return response.json()

    def act(self, action, **fields):
        return self.ok("/act", action=action, **fields)

    def refusal(self, action, **fields):
        """The problem body of an action that must send nothing."""
        response = self.post("/act", action=action, **fields)
        assert not response.is_success, response.text
        assert response.json()["outcome"] == "refused", response.text
        return response.json()

    def locate(self, description, **options):
        targets = [{"id": "it", "description": description}]
        return self.ok("/locate_batch", targets=targets, **options)["targets"][0]

    def ref(self, name, role=None, **options):
        """The ref of the one element with that name, in a new snapshot."""
        elements = self.ok("/snapshot", **options)["elements"]
        found = [
            element["ref"]
            for element in elements
            if element["name"] == name
            and (element["role"] == role if role else element["role"] != "label")
        ]
        assert len(found) == 1, [(element["role"], element["name"]) for element in elements]
        return found[0]
