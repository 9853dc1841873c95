"""Names that a format cannot hold."""

import re
from collections.abc import Iterable

CONTROL = r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]"


def writable(names: Iterable[str], forbidden: str) -> dict[str, str]:
    """What to write for each name: itself, unless it holds something `forbidden`.

    Then that, and any %, is percent-encoded as in a URL. If another name is spelt so already, _ is appended.
    """
    written = {name: name for name in names}
    taken = set(written)
    for name in sorted(name for name in written if re.search(forbidden, name)):
        escaped = re.sub(f"%|{forbidden}", _percent_encoded, name)
        while escaped in taken:
            escaped += "_"
        taken.add(escaped)
        written[name] = escaped
    return written


def _percent_encoded(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogatepass"))
