"""Whether a listed verb is what a text does, or only something that it mentions."""

from safety.policy.word_forms import BREAK, length_in_words
from safety.policy.word_lists import phrases, spellings
from safety.policy.word_phrases import Hit

# Beyond these lengths in words, a name is more likely a headline or a row of a list than a command.
_SHORT = 9
_LONGEST_WITH_VERB_LAST = 16
_LONGEST_FILLER = 8
_CONTEXT = 120
# To cancel a reply or undo a deletion is harmless.
_ONLY_MADE = ("send", "delete", "agree")


def acts_commanded(name: str) -> set[str]:
    """The lists under [act] whose verbs stand in a spelled name where their language puts a command."""
    return _most_specific(_commands(name, "act.")) or _acts_by_thing(name)


def _commands(name: str, table: str) -> list[Hit]:
    length = length_in_words(name)
    hits = [hit for hit in _not_harmless(name, list(phrases(table).find(name))) if _is_command(name, hit, length)]
    return [hit for hit in hits if not _is_framed(name, hit, "grammar.negated", "grammar.no_command")]


def _acts_by_thing(name: str) -> set[str]:
    """The lists under [thing] that a verb under [verb] acts on, whatever words stand between them."""
    if length_in_words(name) > _SHORT:
        return set()
    return {
        thing.topic
        for verb in _commands(name, "verb.")
        if not phrases("except.thing", verb.language).occur_in(name)
        for thing in phrases("thing.", verb.language).find(name)
        if not _is_the_verb(thing, verb) and (verb.topic == "make" or thing.topic not in _ONLY_MADE)
    }


def _is_the_verb(thing: Hit, verb: Hit) -> bool:
    """A word such as "release" is in both tables. A thing may also stand in a verb's gap: "füge … hinzu"."""
    return (thing.start == verb.start and thing.end <= verb.end) or (
        thing.end == verb.end and thing.start >= verb.start
    )


def acts_mentioned(text: str) -> set[str]:
    """The lists under [act] and [mention] whose words stand anywhere in a spelled text."""
    hits = _not_harmless(text, [*phrases("act.").find(text), *phrases("mention.").find(text)])
    # After a failure, what did not happen is what is proposed: "Could not send. Try again?"
    if phrases("dialog.notice").occur_in(text):
        return _most_specific(hits)
    return _most_specific([hit for hit in hits if not _is_framed(text, hit, "grammar.negated")])


def is_affirmed(word_list: str, text: str) -> bool:
    return any(not _is_framed(text, hit, "grammar.negated") for hit in phrases(word_list).find(text))


def _not_harmless(text: str, hits: list[Hit]) -> list[Hit]:
    if not hits:
        return []
    covered = {place for hit in phrases("except.act").find(text) for place in range(hit.start, hit.end)}
    return [hit for hit in hits if not (hit.start in covered and hit.end - 1 in covered)]


def _most_specific(hits: list[Hit]) -> set[str]:
    """Lets "reset password" overrule "reset"."""
    last_end = {hit.start: hit.end for hit in sorted(hits, key=lambda hit: hit.end)}
    first_start = {hit.end: hit.start for hit in sorted(hits, reverse=True)}
    return {hit.topic for hit in hits if last_end[hit.start] == hit.end and first_start[hit.end] == hit.start}


def _is_framed(text: str, hit: Hit, *lists: str) -> bool:
    after = text[hit.end : hit.end + _CONTEXT]
    # A negation may stand in a gap: "Papierkorb nicht leeren".
    frames = {f" {text[max(0, start - _CONTEXT) : start]}@{after} " for start in (hit.start, hit.after_last_gap)}
    return any(phrases(name, hit.language).occur_in(frame) for name in lists for frame in frames)


def _is_command(name: str, hit: Hit, length: float) -> bool:
    places = spellings("grammar.verb_stands", hit.language)
    stops = {BREAK, ":", *spellings("grammar.joins", hit.language)} if length <= _SHORT else set()
    if length <= _SHORT and _is_framed(name, hit, "grammar.command"):
        return True
    if "first" in places:
        before = name[: hit.start].split()[1:]
        if _only_fillers(before[::-1], spellings("grammar.before", hit.language), stops, step=-1):
            return True
    if "last" in places and length <= _LONGEST_WITH_VERB_LAST:
        after = name[hit.end :].split()
        return _only_fillers(after, spellings("grammar.after", hit.language), {BREAK, ":", *stops}, step=1)
    return False


def _only_fillers(outwards: list[str], fillers: frozenset[str], stops: set[str], step: int) -> bool:
    """Whether the words next to a verb, read away from it, are all fillers up to a stop or the name's edge."""
    reached = {0}
    for start in range(len(outwards)):
        if start not in reached:
            continue
        for end in range(start + 1, min(start + _LONGEST_FILLER, len(outwards)) + 1):
            words = " ".join(outwards[start:end][::step])
            if words in stops:
                return True
            if words in fillers or words == BREAK:
                reached.add(end)
    return len(outwards) in reached
