import unittest

from lockout import Account


class LockoutTest(unittest.TestCase):
    def test_right_pin_opens(self) -> None:
        """AC-1"""
        self.assertTrue(Account("4821").open("4821"))

    def test_three_wrong_pins_lock(self) -> None:
        """AC-2"""
        account = Account("4821")
        for pin in ["0000", "1111", "2222", "4821"]:
            self.assertFalse(account.open(pin))

    def test_right_pin_resets_the_count(self) -> None:
        """AC-3"""
        account = Account("4821")
        for pin in ["0000", "1111", "4821", "2222", "3333"]:
            account.open(pin)
        self.assertTrue(account.open("4821"))
