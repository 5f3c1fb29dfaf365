"""The errors that a user can cause, each with a message that names the cause."""


class InputError(ValueError):
    """A file, an option or an MDP cannot be used. The command line prints it as one line and exits with 2."""


class DeclarationError(InputError):
    """A claim or an agent is declared wrongly."""


class Crash(BaseException):
    """A user's code tried to end the program, or never returned. The command line prints it and exits with 3.

    It is no `Exception`, which Hypothesis would answer by running that code again.
    """
