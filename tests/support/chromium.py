"""Starts Chromium with its tree on, and with no way to reach any other machine."""


def chromium_command(url):
    return [
        "chromium",
        "--force-renderer-accessibility",
        "--no-sandbox",  # It refuses to start as root otherwise.
        "--no-first-run",
        "--start-maximized",
        "--password-store=basic",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        url,
    ]
