"""What the words of a heading say: the kind of document, and who wrote to whom."""

import re

_NUMBER = re.compile(r"^(?:No\. ?\d+[a-z]?\.?|\d+[A-Za-z]?\.) ?")
_KINDS = [
    ("editorial_note", r"^editorial note"),
    ("memorandum_of_conversation", r"^memorandum of .{0,20}conversation"),
    ("telegram", "telegram"),
    ("memorandum", "memorandum"),
    ("letter", "letter"),
]


def without_number(heading: str) -> str:
    """The title in a heading such as "52. Telegram From …"."""
    return _NUMBER.sub("", heading)


def kind_of(title: str) -> str:
    return next((kind for kind, pattern in _KINDS if re.search(pattern, title.lower())), "other")


def parties(title: str) -> tuple[str | None, str | None]:
    found = re.search(r"[Ff]rom (?:the )?(.+) to (?:the )?(.+)", title[:500])
    return (found[1], found[2]) if found else (None, None)
