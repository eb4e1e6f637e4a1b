from tests.clients.conftest import no_daemon_named  # noqa: F401 - it is used automatically
