"""Metrics, with the real Prometheus, and logs."""

import json
import re
import shutil
import socket
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.waiting import wait_until
from theia_native.children import spawn_bound

DEPLOY = Path(__file__).parents[2] / "deploy"


@pytest.fixture
def exposition(daemon, app):
    """After a delivered click and a refused one."""
    daemon.act("click", target="Apply button", backend="ocr", verify=False)
    daemon.refusal("click", target="Delete button")
    daemon.get("/some/made-up-path")
    return daemon.get("/metrics").text


def promtool(*arguments, **options):
    done = subprocess.run(["promtool", *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def test_labels_are_bounded_and_hold_no_screen_text(exposition):
    assert 'theia_policy_refusals_total{code="confirmation_required"}' in exposition
    assert 'theia_groundings_total{result="found",source="ocr"}' in exposition
    assert not re.search("Apply|Delete|Probe|made-up", exposition)


def test_alerts_and_dashboard_use_only_metrics_that_exist(exposition):
    text = (DEPLOY / "prometheus/alerts.yml").read_text() + (
        DEPLOY / "grafana/dashboard.json"
    ).read_text()
    assert set(re.findall(r"theia_\w+", text)) <= set(re.findall(r"^theia_\w+", exposition, re.M))


def test_a_log_line_carries_the_id_that_the_caller_got(daemon):
    identifier = daemon.post("/act", action="clik").headers["X-Request-Id"]
    (line,) = wait_until(lambda: [line for line in daemon.log().splitlines() if identifier in line])
    assert (
        json.loads(line).items()
        >= {"route": "/act", "status": 422, "code": "invalid_request"}.items()
    )


@pytest.mark.heavy
def test_promtool_accepts_the_metrics_and_the_rules(exposition):
    promtool("check", "metrics", input=exposition)
    promtool("test", "rules", "alerts_test.yml", cwd=DEPLOY / "prometheus")


@pytest.mark.heavy
@pytest.mark.usefixtures("exposition")
def test_prometheus_scrapes_with_the_metrics_token_and_runs_the_dashboard(daemon, tmp_path):
    shutil.copytree(DEPLOY / "prometheus", tmp_path, dirs_exist_ok=True)
    shutil.copy(daemon.home / "metrics.token", tmp_path)
    config = tmp_path / "prometheus.yml"
    promtool("check", "config", config)
    port = str(daemon.http.base_url.port)
    config.write_text(config.read_text().replace("8734", port).replace("15s", "1s"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    flags = [
        f"--config.file={config}",
        f"--storage.tsdb.path={tmp_path}/data",
        f"--web.listen-address={address}",
    ]

    def query(expression):
        try:
            answer = httpx.get(
                f"http://{address}/api/v1/query", params={"query": expression}, trust_env=False
            )
        except httpx.TransportError:
            return []
        return answer.json()["data"]["result"] if answer.is_success else []

    with spawn_bound(["prometheus", *flags], stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(
                lambda: query('theia_actions_total{action="click",outcome="delivered"} >= 1'), 90
            )
            for panel in json.loads((DEPLOY / "grafana/dashboard.json").read_bytes())["panels"]:
                expression = panel["targets"][0]["expr"].replace("$__rate_interval", "1m")
                wait_until(lambda expression=expression: query(expression), 30, panel["title"])
        finally:
            server.kill()
