"""pip's settings, which are where a site names its mirror, proxy and certificates.

As a script this is uv under those settings, for `make setup`, so it imports nothing of ours.
"""

import ast
import os
import re
import subprocess
import sys
from math import ceil
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit
from urllib.request import url2pathname

_SETTING = re.compile(r"^([\w:]+)\.([\w-]+)=(.+)$", re.MULTILINE)


def pip_settings(command: Literal["download", "install"] = "download") -> dict[str, str]:
    """What that command of pip's would take from its config files and the environment."""
    result = subprocess.run(
        [sys.executable, "-P", "-m", "pip", "config", "list"],
        capture_output=True,
        text=True,
        env=os.environ | {"PIP_QUIET": "0"},
    )
    if result.returncode:
        raise OSError(f"`pip config list` failed: {(result.stderr or result.stdout).strip()}")
    found = _SETTING.findall(result.stdout)
    return {
        name: text
        for wanted in ("global", command, ":env:")  # a later one overrides an earlier one
        for section, name, value in found
        if section == wanted and (text := ast.literal_eval(value))
    }


def uses_an_index(settings: dict[str, str]) -> bool:
    return settings.get("no-index", "no").lower() in ("0", "n", "no", "f", "false", "off")


def timeout_s(settings: dict[str, str]) -> float | None:
    given = settings.get("timeout") or settings.get("default-timeout")
    return float(given) if given else None


def uv_command(words: list[str], pips: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    """The command and the variables with which uv follows these settings of pip's."""
    from uv import find_uv_bin

    offline = [] if uses_an_index(pips) else ["--no-index"]
    return [find_uv_bin(), "--quiet", "--system-certs", *words, *offline], _uv_variables(pips)


def _uv_variables(pips: dict[str, str]) -> dict[str, str]:
    """uv reads its own settings and none of pip's. In variables, no password shows in `ps`."""
    extra = _reachable(pips.get("extra-index-url", ""))
    unless_set = {
        "UV_INDEX_URL": "" if "UV_DEFAULT_INDEX" in os.environ else pips.get("index-url"),
        "UV_EXTRA_INDEX_URL": " ".join(extra),
        "UV_INDEX_STRATEGY": "unsafe-best-match" if extra else "",  # uv's name for pip's way
        "UV_FIND_LINKS": ",".join(_reachable(pips.get("find-links", ""))),
        "UV_INSECURE_HOST": " ".join(pips.get("trusted-host", "").split()),
        "UV_HTTP_TIMEOUT": str(ceil(timeout_s(pips) or 0) or ""),
        "SSL_CERT_FILE": os.environ.get("REQUESTS_CA_BUNDLE"),
    }
    overriding = {  # as they do in pip
        "SSL_CERT_FILE": pips.get("cert"),
        "SSL_CLIENT_CERT": pips.get("client-cert"),
        **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), pips.get("proxy")),
    }
    layers = (unless_set, os.environ, overriding)
    return {name: value for layer in layers for name, value in layer.items() if value}


def _reachable(places: str) -> list[str]:
    """pip passes over a folder that is missing, where uv stops."""
    addresses = {place: urlsplit(place) for place in places.split()}
    return [
        place
        for place, address in addresses.items()
        if address.scheme not in ("", "file") or Path(url2pathname(address.path)).exists()
    ]


if __name__ == "__main__":
    uv_words, uv_variables = uv_command(sys.argv[1:], pip_settings("install"))
    sys.exit(subprocess.run(uv_words, env=uv_variables).returncode)
