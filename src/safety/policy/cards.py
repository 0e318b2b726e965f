"""Finding payment card numbers in text."""

import re

_DIGIT_GROUPS = re.compile(r"\d+(?:[ \t.\u00a0-]\d+)*")
# The issuers' first digits and lengths.
_ISSUED = re.compile(
    r"4(\d{12}|\d{15}|\d{18})|(5\d|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}(\d\d)?|35\d{14}|6\d{15,18}|(50|5[6-8])\d{17}"
)


def card_numbers(text: str) -> list[str]:
    """As they stand in the text. An expiry date or a code may come right before or after one."""
    found = []
    for run in _DIGIT_GROUPS.finditer(text):
        groups = list(re.finditer(r"\d+", run[0]))
        for index, first in enumerate(groups):
            digits = ""
            for last in groups[index : index + 5]:
                digits += last[0]
                if len(first[0]) >= 4 and _is_card(digits):
                    found.append(run[0][first.start() : last.end()])
                if len(last[0]) < 4:
                    break
    return found


def _is_card(digits: str) -> bool:
    values = [int(digit) for digit in reversed(digits)]
    luhn_sum = sum(values[::2]) + sum(sum(divmod(2 * value, 10)) for value in values[1::2])
    return bool(_ISSUED.fullmatch("".join(map(str, values[::-1])))) and luhn_sum % 10 == 0
