"""How many displayed proof lines of some papers follow, and how many planted slips are flagged.

`python -m benchmarks.papers EVERY MAIN.tex ...` decides one line in EVERY, and plants slips in those that follow.
"""

import random
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from auditor.tex.formulas.atoms import Atom, latex, outermost, split
from auditor.tex.lines.deciding import Checker
from auditor.tex.lines.survey import Survey
from benchmarks.processes import least
from benchmarks.waiting import Z3_ALONE

SLIPS_IN_A_LINE = 6
OPPOSITE = {"+": "-", "-": "+", r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}


def slips_in(row, letters):
    """Each way to change one atom of a row, at any depth, with its kind."""
    for place, atom in enumerate(row):
        for kind, new in slips_of(atom, letters):
            yield kind, (*row[:place], *new, *row[place + 1 :])
        is_a_factor = atom.kind in ("NAME", "BUILT") and latex(row[place + 1 : place + 2]) != "("
        if is_a_factor and place and row[place - 1].kind in ("NAME", "NUMBER", "BUILT"):
            yield "dropped factor", (*row[:place], *row[place + 1 :])
    signs = [place for place, atom in outermost(row) if atom.kind in ("SIGN", "RELATION")]
    for start, stop in zip(signs, [*signs[1:], len(row)], strict=False):
        is_between_bars = sum(atom.kind == "BAR" for atom in row[start:stop]) % 2 or "||" in latex(row[start:stop])
        if row[start].kind == "SIGN" and start and row[start - 1].kind != "RELATION" and not is_between_bars:
            yield "dropped term", (*row[:start], *row[stop:])


def slips_of(atom, letters):
    one = Atom("NUMBER", "1", atom.at)
    if atom.kind == "NUMBER" and atom.text.isdecimal():
        yield from (("constant", (replace(atom, text=str(new)),)) for new in (int(atom.text) + 1, 2 * int(atom.text)))
    elif atom.text in OPPOSITE:
        yield "sign" if atom.kind == "SIGN" else "direction", (replace(atom, text=OPPOSITE[atom.text]),)
    elif atom.text == r"\sum" and latex(atom.sup) not in ("", r"\infty"):
        yield "limit", (replace(atom, sup=(*atom.sup, Atom("SIGN", "-", atom.at), one)),)
    elif atom.is_plain:
        yield from (("wrong symbol", (other,)) for other in letters if other != atom)
    elif atom.kind == "NAME" and atom.sub and atom.sub[-1].latex in ("h", "k", "t", "n", "i", "s"):
        yield "wrong index", (replace(atom, sub=(*atom.sub, Atom("SIGN", "+", atom.at), one)),)
    if latex(atom.sup) == "2":
        yield "power", (atom.unraised,)
    for number, part in enumerate(atom.parts):
        for kind, new in slips_in(part, letters):
            yield kind, (replace(atom, parts=(*atom.parts[:number], new, *atom.parts[number + 1 :])),)


def put_in(line, row, rows):
    """A side of a chain is typed once, so the link beside it changes too. ``rows`` has each link as it was."""
    first, *_, last = split(row, "RELATION")
    for link, old in rows.items():
        left, *_, right = split(old, "RELATION")
        sign = old[len(left)]
        changed = {-1: (*left, sign, *first), 0: row, 1: (*last, sign, *right)}
        link.replace_row(changed.get(line.chain.index(link) - line.chain.index(line), old))


def planted(survey, line, rng):
    """The kind and the status of some slips. Those that follow are printed, since a slip may leave a line true."""
    row, by_kind, rows = line.row, {}, {link: link.row for link in line.chain}
    for kind, new in slips_in(row, list(dict.fromkeys(atom for atom in row if atom.is_plain))):
        by_kind.setdefault(kind, []).append(new)
    for kind in rng.sample(sorted(by_kind), min(SLIPS_IN_A_LINE, len(by_kind))):
        put_in(line, rng.choice(by_kind[kind]), rows)
        checker = Checker(survey)
        decision = checker.decide(line)
        if decision.status == "follows":
            print(f"  with a slip: {line.tex} {[use.name or use.tex for use in decision.uses]}")
        is_undecided = decision.status == "open" and not checker.question(line).fails_at_an_example
        yield kind, "open, with no counterexample" if is_undecided else decision.status
    put_in(line, row, rows)


def main(every, mains):
    statuses, slips, seconds, rng = Counter(), Counter(), 0, random.Random(0)
    for path in mains:
        survey = Survey(path)
        checker = Checker(survey)
        lines = [line for line in survey.lines if line.in_proof and line.is_displayed and line.role == "obligation"]
        for line in lines[::every]:
            began = time.process_time()
            decision = checker.decide(line)
            seconds += time.process_time() - began
            statuses[decision.status] += 1
            if decision.status not in ("open", "unread"):
                uses = [use.name or use.tex for use in decision.uses]
                print(f"{line.at.file.name}:{line.line} {decision.status} {line.tex} {decision.edit or ''} {uses}")
            slips.update(planted(survey, line, rng) if decision.status == "follows" else ())
    z3 = least(sys.executable, "-c", Z3_ALONE, repeats=10).cpu
    print(f"{statuses.total()} lines, each in {seconds / statuses.total() / z3:.1f} times z3 alone: {dict(statuses)}")
    for (kind, status), count in sorted(slips.items()):
        print(f"{kind}: {count} {status}")


if __name__ == "__main__":
    main(int(sys.argv[1]), map(Path, sys.argv[2:]))
