"""Sizes above any real use. Beyond them a job is refused at once, not after hours or when memory runs out."""

from causalweave.errors import InputError

MAX_VARIABLES = 5_000
MAX_MARGINAL_VARIABLES = 500
MAX_DATA_SETS = 10_000
MAX_FILE_BYTES = 2 * 10**9


def check_variables(count: int, where: str) -> None:
    if count > MAX_VARIABLES:
        raise InputError(
            f"{where}: {count:,} columns, and the limit is {MAX_VARIABLES:,} variables. Keep the variables of "
            "interest; if the variables are in rows, transpose the table."
        )


def check_marginal_variables(count: int) -> None:
    """For the engine that handles unmeasured variables, hidden causes and cycles."""
    if count > MAX_MARGINAL_VARIABLES:
        raise InputError(
            f"There are {count:,} variables, and the limit is {MAX_MARGINAL_VARIABLES:,} where some data set lacks "
            "a variable, or hidden causes or cycles are allowed. Keep fewer variables, or keep those that every "
            "data set measured and leave out `confounders` and `cycles`."
        )


def check_data_sets(count: int, where: str) -> None:
    if count > MAX_DATA_SETS:
        raise InputError(
            f"{where}: {count:,} data sets, and the limit is {MAX_DATA_SETS:,}. Join those that were measured "
            "under the same conditions."
        )


def check_file_size(size: int, where: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{where} holds more than the limit of {MAX_FILE_BYTES / 1e9:g} GB, counted without compression. "
            "Keep fewer rows or columns, or load it yourself and give the frame."
        )
