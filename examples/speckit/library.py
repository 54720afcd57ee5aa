from datetime import timedelta

LOAN = timedelta(days=21)


class OnLoan(Exception):
    pass


class Library:
    def __init__(self):
        self.borrowers = {}

    def borrow(self, book, member, today):
        """Returns the day on which the book is due."""
        if book in self.borrowers:
            raise OnLoan(book)
        self.borrowers[book] = member
        return today + LOAN
