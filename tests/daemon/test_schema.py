"""Generated requests against a live daemon, in dry run on a private display."""

import subprocess
import sys
from pathlib import Path

import pytest

DOCUMENT = Path(__file__).parents[2] / "openapi.json"
CONFIG = """
[checks]
enabled = false
status_code_conformance.enabled = true
content_type_conformance.enabled = true
response_schema_conformance.enabled = true
# By design, 503 says that a named engine is not set up and 504 that a wait ran out.
not_a_server_error = { enabled = true, expected-statuses = ["2xx", "4xx", "503", "504"] }
"""


@pytest.mark.heavy
@pytest.mark.timeout(900)
def test_schemathesis_finds_no_crash_and_no_answer_outside_the_document(
    start_daemon, app, tmp_path
):
    daemon = start_daemon(dry_run=True, model_engine="none")
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    command = [
        Path(sys.executable).with_name("schemathesis"), "run", DOCUMENT, "--url", daemon.url,
        "--header", f"Authorization: Bearer {daemon.token}", "--seed", "1", "--max-examples", "15",
        "--phases", "examples,fuzzing", "--suppress-health-check", "all", "--no-shrink",
        "--request-timeout", "150", "--generation-database", "none", "--exclude-path", "/stop",
    ]  # fmt: skip
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:]
    assert "internal_error" not in daemon.log()
    assert daemon.get("/history").json()["entries"]
