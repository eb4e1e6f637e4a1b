"""Starts Firefox with a throwaway profile, and with no way to reach any other machine."""

import json

_PREFERENCES = {
    # All but loopback goes to a proxy at a socket that does not exist, and no name is looked up.
    "network.proxy.type": 1,
    "network.proxy.socks_port": 1,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "media.peerconnection.enabled": False,
    "dom.push.connection.enabled": False,
    # Telemetry, studies and updates.
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "toolkit.telemetry.server": "",
    "toolkit.telemetry.shutdownPingSender.enabled": False,
    "app.normandy.enabled": False,
    "extensions.update.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "browser.search.update": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.topsites.contile.enabled": False,
    "browser.ml.enable": False,
    # First-run pages, and offers that would cover a page.
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "termsofuse.bypassNotification": True,
    "browser.newtabpage.enabled": False,
    "browser.newtabpage.activity-stream.asrouter.userprefs.cfr.features": False,
    "browser.translations.enable": False,
    "security.sandbox.warn_unprivileged_namespaces": False,
    "signon.rememberSignons": False,
    "browser.formfill.enable": False,
    "extensions.formautofill.addresses.enabled": False,
    "extensions.formautofill.creditCards.enabled": False,
    # Spare processes only slow the start.
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
}
_MAXIMISED = {"chrome://browser/content/browser.xhtml": {"main-window": {"sizemode": "maximized"}}}


def firefox_command(url, folder, preferences=None):
    """Writes the profile under `folder`. Its windows' titles end in " — Mozilla Firefox"."""
    profile = folder / "firefox-profile"
    profile.mkdir()
    chosen = {**_PREFERENCES, "network.proxy.socks": (profile / "no-proxy").as_uri()}
    lines = (json.dumps(pair)[1:-1] for pair in (chosen | (preferences or {})).items())
    (profile / "user.js").write_text("".join(f"user_pref({line});\n" for line in lines))
    (profile / "xulstore.json").write_text(json.dumps(_MAXIMISED))
    return [
        "env", "MOZ_CRASHREPORTER_DISABLE=1",
        "firefox-esr", "--new-instance", "--profile", str(profile), url,
    ]  # fmt: skip
