"""The one kind of failure that is the user's to mend."""


class UserError(Exception):
    """Bad input or a bad file. The message is one line that names the cause and the remedy."""


def explain(error: UserError | OSError) -> str:
    """One line for the user, without an error number."""
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error)
