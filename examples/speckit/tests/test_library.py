import unittest
from datetime import date

from library import Library, OnLoan

TODAY = date(2026, 3, 1)


class Borrowing(unittest.TestCase):
    def test_a_loan_lasts_three_weeks(self):
        """US1-AS1"""
        self.assertEqual(Library().borrow("atlas", "member-1", TODAY), date(2026, 3, 22))

    def test_a_book_on_loan_is_refused(self):
        """001/US1-AS2"""
        library = Library()
        library.borrow("atlas", "member-1", TODAY)
        with self.assertRaises(OnLoan):
            library.borrow("atlas", "member-2", TODAY)
