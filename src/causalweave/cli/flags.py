"""The library's messages name options as Python does. The command line shows them as flags."""

import re

OPTIONS = (
    "adjust|bootstrap|by|columns|confounders|cycles|equal_variance|ignore|interventions|knowledge|method|n_jobs"
    "|rename|seed|size|time_limit|transform|weights"
)
MENTION = re.compile(
    rf"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")  # a quoted name is the user's own, and stays
    | `(?P<marked>{OPTIONS})`
    | ^(?P<subject>{OPTIONS})(?=[ :])
    | (?<!\S)(?P<keyword>{OPTIONS})=(?:True|(?P<value>'[\w-]+'|\d+))(?=[\s:]|$)""",
    re.VERBOSE,
)


def with_flags(message: str) -> str:
    return MENTION.sub(_flag, message)


def _flag(mention: re.Match[str]) -> str:
    if not (option := mention["marked"] or mention["subject"] or mention["keyword"]):
        return mention[0]
    flag, value = "--" + option.replace("_", "-"), mention["value"]
    return flag if value is None else f"{flag} " + value.strip("'")
