"""Stand-ins for names that R packages would rewrite, split or refuse."""

import re
from collections.abc import Iterable


def numbered(prefix: str, count: int) -> list[str]:
    """Names of one width, which sort alike in every locale and are no prefix of one another."""
    width = max(6, len(str(count)))
    return [f"{prefix}{number:0{width}}" for number in range(1, count + 1)]


class Aliases:
    """Aliases for genes and types, which sort as the names' code points do: order decides ties.

    Names that were not given to the constructor stand for themselves.
    """

    _PATTERN = re.compile(r"[CG]\d{6,}")

    def __init__(self, genes: Iterable[str] = (), types: Iterable[str] = ()) -> None:
        self._genes = self._assign("G", genes)
        # In any locale "C" sorts before the classes that packages add, "rand" and "Unknown".
        self._types = self._assign("C", types)
        self._names = {
            alias: name for table in (self._genes, self._types) for name, alias in table.items()
        }

    @staticmethod
    def _assign(prefix: str, names: Iterable[str]) -> dict[str, str]:
        ordered = sorted(set(names))
        return dict(zip(ordered, numbered(prefix, len(ordered)), strict=True))

    def genes(self, names: Iterable[str]) -> list[str]:
        return [self._genes.get(name, name) for name in names]

    def types(self, names: Iterable[str]) -> list[str]:
        return [self._types.get(name, name) for name in names]

    def restore(self, text: str) -> str:
        """`text` with each alias in it spelled as typed: a label, a tie of several, a message."""
        return self._PATTERN.sub(lambda match: self._names.get(match[0], match[0]), text)
