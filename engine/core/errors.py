"""Why a command was refused. A refusal changes nothing."""


class Refused(ValueError):
    """The request is impossible; the message names the cause."""


class Unknown(Refused):
    """There is no such roll."""


class Conflict(Refused):
    """The request is sound, but not in the present state of the game."""


class Dependent(Conflict):
    """Later play depends on a correction, so the GM must choose how to apply it."""

    def __init__(self, differences: list[str]) -> None:
        super().__init__(
            'Later play depends on this roll: set "mode" to "replay" to run it again, '
            'or to "difference" to change only what this roll did.'
        )
        self.differences = differences
