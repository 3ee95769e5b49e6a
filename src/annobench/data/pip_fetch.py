"""Copy one release's archive from the index that pip is set up to use, without building it.

`pip download` runs a source archive's setup.py to read its metadata. So this script stops a step
earlier: it takes pip's own settings, finder and connection, and saves the file. It runs in a
process of its own, because pip is not made to be imported.

    python -P pip_fetch.py NAME FILE_NAME TARGET
"""

import sys
from pathlib import Path
from typing import Any

from pip._internal.commands import create_command


def save_archive(name: str, file_name: str, target: Path) -> None:
    """Write the file `file_name` of the package `name` to `target`."""
    command: Any = create_command("download")
    # The defaults come from pip's config files and environment. Any format will do here.
    options, _ = command.parse_args(["--no-input", "--no-binary=:none:", "--only-binary=:none:"])
    with command.main_context():
        session = command.get_default_session(options)
        finder = command._build_package_finder(options, session, ignore_requires_python=True)
        links = {found.link.filename: found.link for found in finder.find_all_candidates(name)}
        if file_name not in links:
            sys.exit(f"pip's index can't be reached, or does not offer {file_name}")
        address = links[file_name].url_without_fragment
        response = session.get(address, headers={"Accept-Encoding": "identity"}, stream=True)
        response.raise_for_status()
        with target.open("wb") as file:
            file.writelines(response.iter_content(1 << 20))


if __name__ == "__main__":
    try:
        save_archive(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(error.errno if isinstance(error.errno, int) else 1)
