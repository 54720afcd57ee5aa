"""An account that locks after too many wrong PINs."""

from dataclasses import dataclass
from hmac import compare_digest

MOST_FAILURES: int = 3


@dataclass
class Account:
    pin: str
    failures: int = 0

    def open(self, pin: str) -> bool:
        if self.failures >= MOST_FAILURES:
            return False
        is_right = compare_digest(pin.encode(), self.pin.encode())
        self.failures = 0 if is_right else self.failures + 1
        return is_right
