"""The clipboard, borrowed for a paste. Given back too soon, the earlier text would be pasted."""

import contextlib
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from theia_native.desktop import Clipboard, Window
from theia_native.errors import DesktopError

_POLL_S = 0.2
_MANAGER_S = 0.05
"""A clipboard manager fetches each new text at once, which must not pass for the paste."""


@dataclass(eq=False)
class _Loan:
    clipboard: Clipboard
    earlier: str | None
    text: str
    reader: Window | None
    reads_before: int | None

    def was_read(self) -> bool | None:
        reads = self.clipboard.times_read(self.reader)
        return None if reads is None else reads != self.reads_before


class ClipboardLoan:
    def __init__(self, longest_s: float) -> None:
        self._longest_s = longest_s
        self._lock = threading.Lock()
        self._loan: _Loan | None = None

    @contextmanager
    def lent(self, clipboard: Clipboard, text: str, reader: Window | None) -> Iterator[None]:
        """After an error, a program that has not fetched the text yet still gets it."""
        with self._lock:
            earlier = clipboard.read()
            if self._loan and earlier == self._loan.text:
                earlier = self._loan.earlier
            clipboard.write(text)
            time.sleep(_MANAGER_S)
            loan = self._loan = _Loan(
                clipboard, earlier, text, reader, clipboard.times_read(reader)
            )
        try:
            yield
        except BaseException:
            threading.Thread(target=self._give_back_once_read, args=[loan], daemon=True).start()
            raise
        self._give_back(loan)

    def was_read(self) -> bool | None:
        """None where the platform cannot tell."""
        return self._loan.was_read() if self._loan else None

    def _give_back_once_read(self, loan: _Loan) -> None:
        deadline = time.monotonic() + self._longest_s
        with contextlib.suppress(DesktopError):
            while self._loan is loan and not loan.was_read() and time.monotonic() < deadline:
                time.sleep(_POLL_S)
        time.sleep(_POLL_S)  # Some programs fetch it twice.
        self._give_back(loan)

    def _give_back(self, loan: _Loan) -> None:
        with self._lock, contextlib.suppress(DesktopError):
            if self._loan is loan:
                self._loan, clipboard = None, loan.clipboard
                if clipboard.read() == loan.text:  # Or somebody has copied since.
                    clipboard.clear() if loan.earlier is None else clipboard.write(loan.earlier)
