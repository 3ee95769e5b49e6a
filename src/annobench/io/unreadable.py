"""Whatever goes wrong with a file becomes one line that names it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annobench.errors import InputError
from annobench.support.files import is_disk_full


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report the block's errors as faults of `path`. On a damaged file, parsers raise anything."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file")
    try:
        yield
    except MemoryError:
        raise
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        raise type(error)(f"{path}: {error}") from error
    except UnicodeError as error:
        raise InputError(f"{path}: the text is not UTF-8. Save it as 'CSV UTF-8'.") from error
    except Exception as error:
        if is_disk_full(error):  # while an archive is unpacked
            raise
        detail = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(
            f"{path} can't be read: {detail}. Is it damaged, cut short, or not what its name says?"
        ) from error
