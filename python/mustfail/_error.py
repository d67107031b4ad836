from typing import Literal

ErrorCode = Literal["usage", "input", "format", "endpoint", "replay", "environment", "interrupted"]


class MustfailError(Exception):
    """An error that a user can act on. Its message says what is wrong, and its `code` of which kind that is."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        # With both among its arguments, it can be pickled on its way out of a process pool.
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
