"""The one error that users' input can cause."""


class InputError(ValueError):
    """Wrong input. The message names the data set, the column and the remedy."""
