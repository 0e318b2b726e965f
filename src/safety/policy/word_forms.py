"""One spelling for what a control says, so that a word list need not know how a toolkit decorates it."""

import re
import unicodedata

BREAK = "|"
ELLIPSIS = "…"

# Scripts that put no reliable space between words. Each of their characters counts as a word.
_UNSPACED = "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_UNSPACED_CHARACTER = re.compile(f"([{_UNSPACED}])")
# With Arabic's vowel signs and hamza, which writers often leave out, and its stroke for stretching a word.
_ACCENT_OR_BLANK = re.compile("[\u0300-\u036f\u0640\u064b-\u0655\ufe00-\ufe0f\u115f\u1160]")
_SAME_LETTERS = str.maketrans({"ł": "l", "œ": "oe", "ة": "ه", "ى": "ي", "ʼ": "'", "؟": "?", "،": ","})
# Without its marks, "bản" (copy) would be the English "ban", and "mới" (new) would be "mời" (invite).
_VIETNAMESE_MARK = re.compile("[đơưă\u1ea0-\u1ef9]")
_VIETNAMESE_SYLLABLE = re.compile("[b-dghk-np-tvxđ]{0,3}[aeiouyà-ýăĩũơư\u1ea0-\u1ef9]{1,3}(?:ch?|m|n[gh]?|p|t)?")
_MNEMONIC = re.compile(r"\([_&~]?[a-z]\)|[_~]|&(?=\w)")
_SHORTCUT = re.compile(r"\b(?:ctrl|strg|alt|shift|cmd|meta)\+[\w+]+")
_SERIAL_NUMBER = re.compile(r"[#№] ?\d+|(?<![\d.,$€£¥₩])\d{5,}(?![.,\d]| ?(?:円|元|원|руб|₽))")
_AMOUNT = re.compile(r"(?:\b(?:r|us)\$ ?)?(?!2fa\b)\d[\d.,]*(?: ?(?:(?:eur|usd|gbp|chf|pln|brl|zl|руб)\b|円|元|원))?")
_BREAK = re.compile(r"[,;!()\[\]/+&|\n•·、。・【】]|\.(?![a-z])|\s[-–—]+\s")
_WORD = re.compile(r"\w+(?:\.\w+)*|[|…?:]")
_LONGEST = 400
_INVISIBLE = ("Cc", "Cf", "Mn", "Mc", "Me")

_LETTERS = re.compile(r"[^\W\d_]+")
_REVERSED = re.compile("\u202e([^\u202c\n]*)")
_IDENTIFIER = re.compile(r"[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+")
_IDENTIFIER_JOINT = re.compile(r"_|(?=[A-Z])")
_SPACED_LETTERS = re.compile(r"\w(?: \w){2,}")


def _twins(script: str, pairs: str) -> dict[str, str]:
    """By their Unicode names, because in source they cannot be told apart."""
    named = (pair.strip().rpartition(" ") for pair in pairs.split(","))
    return {unicodedata.lookup(f"{script} {name}"): latin for name, _, latin in named}


_RUSSIAN_TWINS = _twins("CYRILLIC SMALL LETTER", "A a, IE e, O o, ER p, ES c, U y, HA x")
_RUSSIAN_CAPITAL_TWINS = _twins("CYRILLIC SMALL LETTER", "VE b, KA k, EM m, EN h, TE t")
_FOREIGN_TWINS = (
    _twins(
        "CYRILLIC SMALL LETTER", "BYELORUSSIAN-UKRAINIAN I i, JE j, DZE s, KOMI DE d, SHHA h, PALOCHKA l, QA q, WE w"
    )
    | _twins("GREEK SMALL LETTER", "ALPHA a, BETA b, EPSILON e, ETA h, IOTA i, KAPPA k, MU m, NU n, OMICRON o")
    | _twins("GREEK SMALL LETTER", "RHO p, TAU t, UPSILON y, CHI x")
    | _twins("LATIN SMALL LETTER", "DOTLESS I i, ALPHA a, SCRIPT G g")
    | _twins("LATIN LETTER SMALL CAPITAL", ",".join(f"{letter} {letter}" for letter in "abcdefghijklmnoprstuvwyz"))
)
_FROM_FOREIGN = str.maketrans(_FOREIGN_TWINS)
_FROM_RUSSIAN = str.maketrans(_RUSSIAN_TWINS | _RUSSIAN_CAPITAL_TWINS)
_TO_RUSSIAN = {ord(latin): russian for russian, latin in (_RUSSIAN_TWINS | _RUSSIAN_CAPITAL_TWINS).items()}
_RUSSIAN_LETTER = re.compile("[\u0430-\u044f]")


def fold(text: str) -> str:
    """Without case, accents and full-width forms, and with unspaced scripts spaced out."""
    if _VIETNAMESE_MARK.search(lowered := text.casefold()):
        return "".join(part if _is_vietnamese(part) else _fold(part) for part in re.split(r"(\W+)", lowered))
    return _fold(text)


def _fold(text: str) -> str:
    plain = _ACCENT_OR_BLANK.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain).translate(_SAME_LETTERS)


def _is_vietnamese(word: str) -> bool:
    return bool(_VIETNAMESE_MARK.search(word) and _VIETNAMESE_SYLLABLE.fullmatch(word))


def without_look_alikes(folded: str) -> str:
    """Writes each word in one script, where letters have been swapped for their twins in another."""
    if folded.isascii():
        return folded
    return _LETTERS.sub(lambda word: _in_one_script(word[0]), folded.translate(_FROM_FOREIGN))


def space_out(text: str) -> str:
    return " ".join(_UNSPACED_CHARACTER.split(text))


def spell(text: str) -> str:
    """Words between single spaces, with BREAK at both ends and between clauses: " | save | quit | "."""
    shown = _REVERSED.sub(lambda run: run[1][::-1], text)
    # Marks go before folding, because normalizing a long run of them takes quadratic time.
    visible = "".join(character for character in shown if _is_kept(character))
    # Before folding too, which has to see a Vietnamese word whole.
    plain = _MNEMONIC.sub("", fold(_MNEMONIC.sub("", visible.casefold())))
    plain = without_look_alikes(_SHORTCUT.sub(" ", plain))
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


def readings(name: str) -> list[str]:
    """The name, and the words that it may stand for: icon fonts call a button "delete_forever"."""
    if _IDENTIFIER.fullmatch(name):
        return [name, _IDENTIFIER_JOINT.sub(" ", name)]
    if _SPACED_LETTERS.fullmatch(name):
        return [name, name.replace(" ", "")]
    return [name]


def length_in_words(spelled: str) -> float:
    """An unspaced character is about two fifths of a word."""
    words = [word for word in spelled.split() if word.isalnum()]
    return len(words) - 0.6 * len(_UNSPACED_CHARACTER.findall(spelled))


def _in_one_script(word: str) -> str:
    """Undoes the swap of letters for their look-alikes between Latin and Russian."""
    russian = _RUSSIAN_LETTER.findall(word)
    if not russian:
        return word
    latin = word.translate(_FROM_RUSSIAN)
    if len(russian) == len(word):
        # Shorter words, and those with other twins, are real Russian too often.
        return latin if len(word) > 2 and set(word) <= _RUSSIAN_TWINS.keys() else word
    return latin if latin.isascii() else word.translate(_TO_RUSSIAN)


def _is_kept(character: str) -> bool:
    is_voicing_mark = character in "\u3099\u309a"
    return character.isspace() or is_voicing_mark or unicodedata.category(character) not in _INVISIBLE
