"""Finds amounts of money and bank account numbers in text."""

import re
import unicodedata

from stdnum import iban

_SIGNS = "$€£¥₩₹₽₺₴₫₪฿₱₦₿＄￥￦"
_CODES = (
    "USD EUR GBP CHF JPY CNY RMB KRW INR RUB TRY UAH VND PLN CZK SEK NOK DKK HUF RON BRL MXN CAD AUD NZD AED SAR EGP"
)
_COINS = "BTC ETH USDT USDC"
# As they are written after a number. Those in Latin letters may also stand before it.
_LATIN_WORDS = r"kr\.?|zł|Kč|Ft|TL|lei|Rs\.?|Rp|RM|Fr\."
_OTHER_WORDS = (
    r"euros?|dollars?|pounds?|coins?|credits?|gems?|руб(?:л\w+|\.)?|грн\.?|đồng|đ|ريال|درهم|دينار|جنيه|دولار|ر\.س|د\.إ"
)
_CURRENCY = rf"(?:[A-Z]{{0,2}}[{_SIGNS}]|{'|'.join(f'{_CODES} {_COINS}'.split())}|{_LATIN_WORDS})"
# Bounded, so that a long run of digits takes no long time.
_NUMBER = r"\d{1,12}(?:[.,'’ \u00a0\u202f]\d{3}(?!\d)){0,4}(?:[.,٫]\d{1,8})?"
_AMOUNT = re.compile(
    rf"(?<![A-Za-z]){_CURRENCY}\s?{_NUMBER}"
    rf"|(?<![\d.,]){_NUMBER}(?:[,.]-)?\s?(?:[円元원]|(?:{_CURRENCY}|(?i:{_OTHER_WORDS}))(?!\w))"
)
_MASKED_CARD = re.compile(r"(?:[•●·*xX] ?){2}-? ?\d{4}(?!\d)")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]){10,30}\b")


def amounts_in(text: str) -> list[re.Match[str]]:
    """Each amount that is more than zero, as it is written."""
    return [found for found in _AMOUNT.finditer(text) if any(unicodedata.digit(sign, 0) for sign in found[0])]


def has_masked_card(text: str) -> bool:
    """Whether it shows a card or an account by its last digits, as in "•••• 4242"."""
    return bool(_MASKED_CARD.search(text))


def has_iban(text: str) -> bool:
    return any(iban.is_valid(found) for found in _IBAN.findall(text.upper()))
