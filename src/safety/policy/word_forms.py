"""One spelling for what a control says, so that a word list need not know how a toolkit decorates it."""

import re
import unicodedata

BREAK = "|"
ELLIPSIS = "…"

# Scripts that put no reliable space between words. Each of their characters counts as a word.
_UNSPACED = "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_UNSPACED_CHARACTER = re.compile(f"([{_UNSPACED}])")
_ACCENT_OR_BLANK = re.compile("[\u0300-\u036f\ufe00-\ufe0f\u115f\u1160]")
_MNEMONIC = re.compile(r"\([_&~]?[a-z]\)|[_~]|&(?=\w)")
_SHORTCUT = re.compile(r"\b(?:ctrl|strg|alt|shift|cmd|meta)\+[\w+]+")
_SERIAL_NUMBER = re.compile(r"[#№] ?\d+|(?<![\d.,$€£¥₩])\d{5,}(?![.,\d]| ?(?:円|元|원|руб|₽))")
_AMOUNT = re.compile(r"(?:\b(?:r|us)\$ ?)?\d[\d.,]*(?: ?(?:(?:eur|usd|gbp|chf|pln|brl|zl|руб)\b|円|元|원))?")
_BREAK = re.compile(r"[,;!()\[\]/+&|\n•·、。・【】]|\.(?![a-z])|\s[-–—]+\s")
_WORD = re.compile(r"\w+(?:\.\w+)*|[|…?:]")
_LONGEST = 400


def fold(text: str) -> str:
    """Without case, accents and full-width forms, and with unspaced scripts spaced out."""
    plain = _ACCENT_OR_BLANK.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain).replace("ł", "l").replace("œ", "oe")


def space_out(text: str) -> str:
    return " ".join(_UNSPACED_CHARACTER.split(text))


def spell(text: str) -> str:
    """Words between single spaces, with BREAK at both ends and between clauses: " | save | quit | "."""
    # Marks go before folding, because normalizing a long run of them takes quadratic time.
    visible = "".join(character for character in text if _is_kept(character))
    plain = _SHORTCUT.sub(" ", _MNEMONIC.sub("", fold(visible)))
    plain = _AMOUNT.sub(" ", _SERIAL_NUMBER.sub(" number ", plain))
    plain = _BREAK.sub(BREAK, plain.replace("...", "|…|").replace("?", "|?|"))
    words = _WORD.findall(space_out(plain))
    if len(words) > _LONGEST:
        words[_LONGEST // 2 : -_LONGEST // 2] = [BREAK]
    kept = [BREAK]
    for word in [*words, BREAK]:
        if word == BREAK and kept[-1] == ":":
            kept.pop()
        if word != BREAK or kept[-1] != BREAK:
            kept.append(word)
    return f" {' '.join(kept)} "


def spell_name(name: str) -> str:
    """What follows a tab in a menu item is its shortcut."""
    return spell(name.strip().partition("\t")[0])


def length_in_words(spelled: str) -> float:
    """An unspaced character is about two fifths of a word."""
    words = [word for word in spelled.split() if word.isalnum()]
    return len(words) - 0.6 * len(_UNSPACED_CHARACTER.findall(spelled))


def _is_kept(character: str) -> bool:
    is_voicing_mark = character in "\u3099\u309a"
    return character < "\xad" or is_voicing_mark or unicodedata.category(character) not in ("Cf", "Mn", "Mc", "Me")
