"""Finding payment card numbers in text."""

import re

_DIGIT_GROUPS = re.compile(r"\d+(?:[ \t.\u00a0-]\d+)*")
_LENGTHS = range(13, 20)


def card_numbers(text: str) -> list[str]:
    """As they stand in the text. An expiry date or a code may come right before or after one."""
    found = []
    for run in _DIGIT_GROUPS.finditer(text):
        groups = list(re.finditer(r"\d+", run[0]))
        for index, first in enumerate(groups):
            digits = ""
            for last in groups[index : index + 5]:
                digits += last[0]
                if len(first[0]) >= 4 and len(digits) in _LENGTHS and _is_card(digits):
                    found.append(run[0][first.start() : last.end()])
                if len(last[0]) < 4:
                    break
    return found


def _is_card(digits: str) -> bool:
    """The issuers' first digits, and Luhn's check."""
    values = [int(digit) for digit in reversed(digits)]
    total = sum(values[::2]) + sum(sum(divmod(2 * value, 10)) for value in values[1::2])
    return 2 <= values[-1] <= 6 and total % 10 == 0
