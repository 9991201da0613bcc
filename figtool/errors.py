"""The errors that figtool raises. Each message says what is wrong, then what to do."""


class FigtoolError(Exception):
    """Bad data or a missing resource."""

    exit_code = 1


class UsageError(FigtoolError):
    """Options that are unknown or do not fit together."""

    exit_code = 2


class RecordError(FigtoolError):
    """One record is at fault. The reader finds which, and adds its file and line."""


def message_of(error: FigtoolError | OSError) -> str:
    if not isinstance(error, OSError):
        return str(error)
    place = f"{error.filename}: " if isinstance(error.filename, str) else ""
    return place + (error.strerror or str(error))
