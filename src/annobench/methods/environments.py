"""A method's own environment: built once from a file, or taken as it is from a folder."""

import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from filelock import FileLock

from annobench.errors import NotInstalledError
from annobench.support.caches import cache_folder
from annobench.support.naming import digest

_BUILT = "annobench-built"
_INCLUDED = re.compile(r"^[\s-]*(?:-r|-c|--requirement|--constraint)[ =]+(\S+)", re.MULTILINE)
_LAST_LINES = 6


def fingerprint(env: Path) -> str:
    """Of the file with those that it includes, or of the packages that a folder holds."""
    if env.is_dir():
        patterns = ("lib/*/site-packages/*-info", "conda-meta/*.json", "lib/R/library/*")
        return digest(sorted(path.name for pattern in patterns for path in env.glob(pattern)))
    if not env.is_file():
        return ""
    text = env.read_text("utf-8-sig")
    included = [env.parent / name for name in _INCLUDED.findall(text)]
    return digest(text, [fingerprint(path) for path in included if path != env])


def ready(env: Path, cache: Path) -> Path:
    """The environment's folder. Raises NotInstalledError, with the cause, if it can't be built."""
    if env.is_dir():
        return env.absolute()
    if not env.is_file():
        raise NotInstalledError(f"its environment {env} does not exist")
    key = digest(fingerprint(env), sys.version_info[:2], platform.machine())
    if ((folder := cache.absolute() / "environments" / key) / _BUILT).exists():
        return folder
    folder = cache_folder(cache, "environments").absolute() / key
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / _BUILT).exists():
            print(f"Building the environment {env.name}, once.", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            build = _conda if env.suffix in (".yaml", ".yml") else _requirements
            for command in build(env.absolute(), folder):
                _run(command, env, folder)
            (folder / _BUILT).touch()
    return folder


def activated(folder: Path | None) -> dict[str, str]:
    """The variables under which a program of that environment, or of ours, runs."""
    programs = folder / "bin" if folder else Path(sys.executable).parent
    variables = dict(os.environ, PATH=f"{programs}{os.pathsep}{os.environ.get('PATH', '')}")
    if folder:
        for name in ("PYTHONPATH", "PYTHONHOME", "R_HOME", "R_LIBS", "VIRTUAL_ENV"):
            variables.pop(name, None)
        variables |= {"PYTHONNOUSERSITE": "1", "CONDA_PREFIX": str(folder)}
    return variables


def _requirements(file: Path, folder: Path) -> list[list[str]]:
    from uv import find_uv_bin

    uv, index = [find_uv_bin(), "--quiet", "--system-certs"], _pips_index()
    python = str(folder / "bin" / "python")
    return [
        [*uv, "venv", "--python", sys.executable, str(folder)],
        [*uv, "pip", "install", "--compile-bytecode", "--python", python, *index, "-r", str(file)],
    ]


def _pips_index() -> list[str]:
    """uv reads none of pip's settings, which are where a site names its mirror."""
    listing = [sys.executable, "-m", "pip", "config", "list"]
    text = subprocess.run(listing, capture_output=True, text=True).stdout
    settings = dict(re.findall(r"^\S+\.(index-url|find-links)='(.*)'$", text, re.MULTILINE))
    return [f"--{name}={value}" for name, values in settings.items() for value in values.split()]


def _conda(file: Path, folder: Path) -> list[list[str]]:
    try:
        channels = set(yaml.safe_load(file.read_bytes()).get("channels", []))
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise NotInstalledError(f"{file.name} is no conda environment file: {error}") from error
    if others := channels - {"conda-forge", "nodefaults"}:
        raise NotInstalledError(
            f"{file.name} names the channel {min(others)}, and only conda-forge is used. Build it "
            "yourself, and give its folder as `env`."
        )
    if not (micromamba := shutil.which("micromamba")):
        raise NotInstalledError(f"building {file.name} needs micromamba, which is not installed")
    options = ["--yes", "--quiet", "--no-rc", "--override-channels", "--channel", "conda-forge"]
    return [[micromamba, "create", *options, "--prefix", str(folder), "--file", str(file)]]


def _run(command: list[str], env: Path, folder: Path) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        shutil.rmtree(folder, ignore_errors=True)
        cause = " ".join(" ".join(done.stdout.strip().splitlines()[-_LAST_LINES:]).split())
        cause = re.sub(r"://[^/\s]*@", "://", cause)  # a mirror's address can hold a password
        raise NotInstalledError(f"its environment {env.name} can't be built: {cause}")
