"""The one kind of failure that is the user's to mend."""


class UserError(Exception):
    """Bad input or a bad file. The message is one line that names the cause and the remedy."""
