"""When two spellings name one hole."""

import re
import unicodedata

_SEPARATORS = re.compile(r"[\W_]+")


def name_key(name: str) -> str:
    """The same for names that differ only in case and separators. One between digits counts: 1-12 is not 11-2.

    >>> name_key("48/19a-C2") == name_key("48_19A c2"), name_key("BH1-2") == name_key("BH12")
    (True, False)
    """
    words = "-".join(name_words(name))
    return re.sub(r"(?<!\d)-|-(?!\d)", "", words) or name


def name_words(name: str) -> list[str]:
    composed = unicodedata.normalize("NFKC", name)  # macOS stores a file name's accents apart from their letters
    return [word for word in _SEPARATORS.split(composed.casefold()) if word]
