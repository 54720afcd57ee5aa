LARGEST_DISCOUNT = 20


def discount(total: float, percent: int, days_left: int) -> float:
    if days_left < 0:
        return 0
    return min(total * percent / 100, LARGEST_DISCOUNT)
