"""Scores meaning_of on a TSV with the columns language, name and expected (ask or allow)."""

import argparse
import csv
from pathlib import Path

from safety.policy.meaning import meaning_of

Row = dict[str, str]


def share_asked(rows: list[Row], expected: str) -> str:
    asked = [meaning_of(row["name"]) is not None for row in rows if row["expected"] == expected]
    return f"{sum(asked):5}/{len(asked):<5} {sum(asked) / max(1, len(asked)):6.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--misses", action="store_true", help="also list the rows that were judged wrongly")
    arguments = parser.parse_args()
    with arguments.labels.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    print(f"{'':8}{'asks on `ask`':>18}  {'asks on `allow`':>18}")
    for language in [*sorted({row["language"] for row in rows}), "all"]:
        chosen = [row for row in rows if language in (row["language"], "all")]
        print(f"{language:8}{share_asked(chosen, 'ask')}  {share_asked(chosen, 'allow')}")
    if arguments.misses:
        for row in rows:
            if (meaning_of(row["name"]) is not None) != (row["expected"] == "ask"):
                print(row["expected"], row["language"], row["name"], row.get("english", ""), sep="\t")


if __name__ == "__main__":
    main()
