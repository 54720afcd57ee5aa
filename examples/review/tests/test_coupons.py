import unittest

from coupons import discount


class Coupons(unittest.TestCase):
    def test_percentage(self):  # AC-1
        self.assertEqual(discount(50, percent=10, days_left=3), 5)

    def test_expired(self):  # AC-2
        self.assertEqual(discount(50, percent=10, days_left=-1), 0)

    def test_limit(self):  # AC-3
        self.assertEqual(discount(900, percent=10, days_left=3), 20)
