"""One pass over a paper: its statements with their numbers, their proofs, and what each label names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from auditor.tex.source.conditionals import Conditionals
from auditor.tex.source.counters import Counters, TheoremLike
from auditor.tex.source.expansion import DISPLAYS, HEADINGS, Expander
from auditor.tex.source.inclusion import Inclusion
from auditor.tex.source.mentions import unread_files
from auditor.tex.source.openings import (
    PROOF_WORDS,
    ends_with_a_mark,
    heads_a_proof,
    names_a_proof,
    start_of_run_in,
    take_label,
)
from auditor.tex.source.ownership import give_out, has_a_name
from auditor.tex.source.passages import Outline, Passage, Proof
from auditor.tex.source.prelude import PRELUDE, USUAL_STATEMENTS
from auditor.tex.source.restatements import link_restatements
from auditor.tex.source.tokens import PAR, TexFile, Token, Unread, options_in, spelled, stream_of, tokens_of

_SHORT_NAMES = {"thm": "theorem", "lem": "lemma", "prop": "proposition", "cor": "corollary"}
_STATEMENT_NAME = re.compile(r"(\w*(theorem|lemma|proposition|corollary)|thm|lem|prop|cor)\*?", re.IGNORECASE)
_TITLE_KEYS = ("name", "note", "title")
# The level of a proof that opens in running text. Any heading or statement ends it.
_RUN_IN = len(HEADINGS)
_LOOKAHEAD = 6
_SEVERAL_PROOFS = re.compile(r"\W*(\w+ )?proofs (of|for)\b", re.IGNORECASE)


@dataclass
class _Open:
    """An environment or a section that takes the tokens. Only a proof with no environment has a ``level``."""

    name: str
    tokens: list[Token]
    passage: Passage | None = None
    proof: Proof | None = None
    level: int | None = None
    has_met_its_end: bool = False

    @property
    def is_proof(self) -> bool:
        return self.proof is not None


def outline_of(main: Path) -> Outline:
    expander = Expander()
    inclusion, walk = Inclusion(expander, main), _Walk(expander)
    Conditionals(expander)
    walk.outline.paths = inclusion.paths
    printed = walk.outline.printed
    for file in (TexFile("prelude.sty", PRELUDE), inclusion.load(main)):
        for token in expander.tokens(file):
            if token.text[0] != "\\" and token.text not in PROOF_WORDS:
                walk.taking.append(token)
            elif not token.file.is_style:
                walk.meet(token)
            if not token.file.is_style:
                printed.append(token)
    expander.problems += unread_files(printed, main.parent, inclusion.paths)
    expander.problems += _undecoded(printed)
    return walk.finished()


def _undecoded(tokens: Sequence[Token]) -> list[Unread]:
    """The first byte of each file that its encoding lacks. One in a comment does no harm."""
    firsts = {token.file: token for token in tokens[::-1] if "\N{REPLACEMENT CHARACTER}" in token.text}
    why = r"this is not UTF-8 text; save the file as UTF-8, or name its encoding as in \usepackage[latin1]{inputenc}"
    return [Unread(token, why) for token in firsts.values()]


class _Walk:
    def __init__(self, expander: Expander) -> None:
        self._expander, self._stream, self._counters = expander, expander.stream, Counters(expander)
        self.outline = Outline(expander, [])
        self.taking = self._text = list[Token]()
        self._open, self._proofs = list[_Open](), list[Proof]()
        self._unproved: Passage | None = None
        self._heading_since: list[Token] | None = None  # the last heading since a statement or a proof
        self._text_since = 0  # where the running text since any of those begins
        self._restatable: dict[str, Passage] = {}
        self._display: tuple[str, int] | None = None
        self._current_number: list[Token] = []
        self._sections: dict[int, list[str]] = {}  # the labels of the last heading of each level
        self._own_environment: tuple[Token, int] | None = None  # the last one that began, and where in the text
        self._labelled: list[Proof] = []  # those whose first word may be "Proof"

    def meet(self, token: Token) -> None:
        try:
            if name := token.inside(r"\begin"):
                self._begin(token, name)
            elif name := token.inside(r"\end"):
                self._end(token, name)
            elif token.text in HEADINGS:
                self._heading(token)
            elif token.text in PROOF_WORDS or token.text == r"\proof":
                self._proof_word(token)
            elif token.text in (PAR, r"\qed", r"\endproof"):
                self._possible_end(token)
            elif token.text in (r"\title", r"\icmltitle"):
                self._stream.optional()
                self.outline.title = self._expander.expanded(self._stream.argument())
            else:
                self._other(token)
        except Unread as problem:
            self._expander.complain(problem)

    def finished(self) -> Outline:
        self._expander.close_all()
        self._close(0, None)
        for proof in self._labelled:
            proof.title = take_label(proof.tokens) or proof.title
        give_out(self._proofs, self.outline)
        link_restatements(self.outline)
        for problem in self._expander.problems:
            for each in self.outline.statements:
                last = each.end.offset if each.end else each.start.offset
                if problem.at.file is each.start.file and each.start.offset <= problem.at.offset <= last:
                    each.damage = each.damage or problem
        return self.outline

    def _begin(self, token: Token, name: str) -> None:
        if name in ("restatable", "restatable*"):
            title, kind, command = self._stream.optional(), self._stream.name(), self._stream.name()
            self._restatable["\\" + command] = self._statement(token, name, self._theorem(token, kind), title)
        elif self._expander.macros.get(token.text) and not names_a_proof(name):
            self._own_environment = token, len(self.taking)
            self.taking.append(token)
        elif name in ("theoremEnd", "theoremEndRestateBefore"):
            self._stream.optional()
            self._statement(token, name, self._theorem(token, self._stream.name()), self._stream.optional())
        elif (declared := self._counters.theorems.get(name)) and heads_a_proof(tokens_of(declared.heading, token)):
            if declared.counter:
                self._counters.next_number(token, declared.counter)
            self._start_proof(name, Proof(token, self._title()))
        elif wrapped := self._kind_of(name):
            theorem, title = self._theorem(token, wrapped), self._stream.optional()
            if wrapped != name and not name.endswith(("rep", "*")):
                self._stream.optional()  # it says where the proof goes
            self._statement(token, name, theorem, title)
        elif names_a_proof(name):
            title = self._title()
            if name in ("proofE", "proofEnd"):  # their option is no title
                title = []
            outer = self._open[-1] if self._open else None
            if outer and outer.proof and outer.level is None and not self.taking[8:]:
                outer.proof.title = title  # the paper's own environment wraps the usual one
            else:
                self._start_proof(name, Proof(token, title))
        else:
            if name in ("appendices", "appendix", "APPENDICES"):
                self._counters.start_appendix(token)
            elif name == "document" and not self.outline.statements:
                self._text.clear()
            elif name.rstrip("*") in DISPLAYS:
                self._display = name, len(self.taking)
            self.taking.append(token)

    def _kind_of(self, name: str) -> str | None:
        """The theorem-like environment that this one is, or that it wraps as theoremrep and lemmaE do."""
        declared = self._counters.theorems
        if name in declared or name in self._counters.deferred:
            return name if name in declared else self._counters.deferred[name]
        for each in (name, re.sub(r"(rep|E|End)$", "", name)):
            if each in declared or each in USUAL_STATEMENTS:
                return each
            if each in _SHORT_NAMES and _SHORT_NAMES[each] in declared:
                return _SHORT_NAMES[each]
            if _STATEMENT_NAME.fullmatch(each):
                return each
        return None

    def _title(self) -> list[Token]:
        return self._expander.expanded(self._stream.optional() or [])

    def _theorem(self, token: Token, name: str) -> TheoremLike:
        if name not in self._counters.theorems:
            why = rf"no \newtheorem declares {name}, so its numbers may not be those in print"
            self.outline.remarks.append(Unread(token, why))
            heading = _SHORT_NAMES.get(bare := name.rstrip("*"), bare).capitalize()
            self._expander.expanded(tokens_of(rf"\newtheorem{{{name}}}{{{heading}}}", token))
        return self._counters.theorems[name]

    def _statement(self, token: Token, name: str, theorem: TheoremLike, title: list[Token] | None) -> Passage:
        self._end_run_in()
        statement = Passage(theorem.heading, token, before=self._text)
        self._text = statement.after
        if theorem.boxed is not None:
            title, label = self._stream.argument(), self._stream.name()
            self._stream.push([token.but(rf"\label{{{theorem.boxed}:{label}}}")] * bool(label))
        elif (keys := options_in(title or [])).keys() & {*_TITLE_KEYS, "label", "restate"} and all(keys.values()):
            title = next((keys[key] for key in _TITLE_KEYS if key in keys), [])
            if "label" in keys:
                self._stream.push([token.but(rf"\label{{{self._expander.text(keys['label'])}}}")])
            if "restate" in keys:
                self._restatable["\\" + spelled(keys["restate"]).strip()] = statement
        statement.title = self._expander.expanded(title or [])
        statement.number = self._counters.next_number(token, theorem.counter) if theorem.counter else []
        self.outline.statements.append(statement)
        while self._open and not self._open[-1].is_proof:  # the last one lacks its end
            self._close(len(self._open) - 1, None)
        self._push(_Open(name, statement.body, statement))
        for each in (each for each in statement.title if each.inside(r"\label")):
            self._other(each)
        return statement

    def _start_proof(self, name: str, proof: Proof, level: int | None = None) -> None:
        inner = self._open[-1] if self._open else None
        statement = inner.passage if inner and not inner.is_proof else None
        section = next((each.proof for each in self._open[::-1] if each.level is not None), None)
        if section and not self._unproved and not statement and has_a_name(section.title):
            proof.title = proof.title or section.title
        proof.nearest = statement or self._unproved or (inner.passage if inner else None)
        if not statement:
            proof.heading, proof.text = self._heading_since, self.taking[self._text_since :]
        proof.sections = list(self._sections.values())[::-1]
        proof.around = None if level is None else self.taking
        self._unproved = None
        self._proofs.append(proof)
        self._push(_Open(name, proof.tokens, proof.nearest, proof, level))

    def _proof_word(self, token: Token) -> None:
        r"""The word "Proof", or \proof. It may open a proof, or be what a proof's own environment prints."""
        inner, is_a_command = self._open[-1] if self._open else None, token.text == r"\proof"
        title = self._title() if is_a_command else []
        if inner and inner.level is None:
            if inner.proof and token.place_in_file == inner.proof.start.place_in_file:
                inner.proof.title = title or inner.proof.title
                self._labelled.append(inner.proof)
        elif self._own_environment and token.place_in_file == self._own_environment[0].place_in_file:
            begin, start = self._own_environment
            self._start_labelled(begin.inside(r"\begin") or "", Proof(begin, title), start, None)
        elif is_a_command:
            self._start_labelled(token.text, Proof(token, title), len(self.taking), _RUN_IN)
        elif (start_of_fonts := start_of_run_in(self.taking, self._stream.peek(_LOOKAHEAD))) is not None:
            self._start_labelled(token.text, Proof(token, title), start_of_fonts, _RUN_IN)
        if not is_a_command:
            self.taking.append(token)

    def _start_labelled(self, name: str, proof: Proof, start: int, level: int | None) -> None:
        """The text from ``start`` on only sets the font of the proof's label."""
        outside, self._own_environment = self.taking, None
        del outside[start:]
        self._start_proof(name, proof, level)
        self._labelled.append(proof)
        if level is not None:
            outside.append(proof.start)

    def _possible_end(self, token: Token) -> None:
        """A proof with no environment ends with the paragraph that has its mark, which may stand in a formula."""
        inner = self._open[-1] if self._open else None
        if inner and inner.level == _RUN_IN:
            inner.has_met_its_end = inner.has_met_its_end or token.text != PAR or ends_with_a_mark(inner.tokens)
            if inner.has_met_its_end and token.text != r"\qed":
                self._end_run_in()
        if token.text == PAR:
            self.taking.append(token)

    def _end_run_in(self) -> None:
        while self._open and self._open[-1].level == _RUN_IN:
            self._close(len(self._open) - 1, None)

    def _start_afresh(self, heading: list[Token] | None = None) -> None:
        """Whatever comes from here on stands between the last statement and a proof."""
        self._heading_since, self._text_since = heading, len(self.taking)

    def _push(self, opened: _Open) -> None:
        self._open.append(opened)
        self.taking = opened.tokens
        self._start_afresh()

    def _end(self, token: Token, name: str) -> None:
        if name == "document":
            self._stream.end_file()
        elif levels := [level for level, each in enumerate(self._open) if each.name == name]:
            self._close(levels[-1], token)
        else:
            self.taking.append(token)
            if self._display and self._display[0] == name:
                self._number_rows(name, self.taking[self._display[1] :])
                self._display = None

    def _close(self, level: int, end: Token | None) -> None:
        for each in self._open[level:]:
            if each.passage and not each.is_proof:
                each.passage.end = end if each is self._open[level] else None
                self._unproved = each.passage if each.passage.asserts else self._unproved
        del self._open[level:]
        self.taking, self._display = self._open[-1].tokens if self._open else self._text, None
        self._start_afresh()

    def _heading(self, token: Token) -> None:
        is_starred, _, title = self._stream.takes("*"), self._stream.optional(), self._stream.argument()
        level, title = HEADINGS.index(token.text), self._expander.expanded(title)
        if not is_starred:
            self._current_number = self._counters.heading_number(token) or self._current_number
        ended = [place for place, each in enumerate(self._open) if each.level is not None and each.level >= level]
        if ended and all(each.level is not None for each in self._open[ended[0] :]):
            self._close(ended[0], None)
        self._sections = {above: labels for above, labels in self._sections.items() if above < level} | {level: []}
        is_the_first = self._heading_since is None
        self.taking.append(token)
        self._start_afresh(title)
        if heads_a_proof(title) or (_SEVERAL_PROOFS.match(spelled(title)) and has_a_name(title)):
            self._start_under_heading(Proof(token, title), level, is_the_first=is_the_first)
        self._stream.push([each for each in title if each.inside(r"\label")])

    def _start_under_heading(self, proof: Proof, level: int, *, is_the_first: bool) -> None:
        """A heading that names no statement leaves the last one unproved, since its proof may yet come."""
        if has_a_name(proof.title):
            self._unproved = None
            self._start_proof(proof.start.text, proof, level)
            return
        unproved = self._unproved
        self._unproved = unproved if is_the_first else None
        self._start_proof(proof.start.text, proof, _RUN_IN if proof.start.text == r"\paragraph" else level)
        self._unproved = unproved
        self._start_afresh(proof.title)

    def _other(self, token: Token) -> None:
        self.taking.append(token)
        if token.text in self._restatable:
            self._unproved = self._restatable[token.text]
            self._start_afresh()
        if label := token.inside(r"\label"):
            statement = self._open[-1].passage if self._open and not self._open[-1].is_proof else None
            if statement:
                self.outline.homes.setdefault(label, statement)
            if not self._display:
                if not statement and self._sections and not self._has_text_since_the_heading():
                    self._sections[max(self._sections)].append(label)
                self.outline.numbers.setdefault(label, statement.number if statement else self._current_number)
            if statement and not self._display and not _is_in_a_list(statement.body):
                statement.labels.append(label)

    def _has_text_since_the_heading(self) -> bool:
        if self._open and self._open[-1].level is None:
            return True
        return any(token.text.isalpha() for token in self.taking[self._text_since : self._text_since + _LOOKAHEAD])

    def _number_rows(self, name: str, display: list[Token]) -> None:
        """A label names the rows since the last one, or else all of them."""
        has_rows, first = name.rstrip("*") not in ("equation", "multline", "dmath"), 1
        labelled = sum(bool(each.inside(r"\label")) for each in display)
        for start, stop in _rows(display) if has_rows else [(1, len(display) - 1)]:
            texts = [each.text for each in display[start:stop]]
            number: list[Token] = []
            if r"\tag" in texts:
                (tag := stream_of(display[start + texts.index(r"\tag") + 1 : stop])).takes("*")
                number = tag.argument()
            elif not name.endswith("*") and name != "displaymath" and r"\nonumber" not in texts:
                number = self._counters.next_number(display[0], "equation")
            for label in filter(None, (each.inside(r"\label") for each in display[start:stop])):
                body = display if labelled == 1 else [display[0], *display[first:stop], display[-1]]
                self.outline.numbers.setdefault(label, number)
                passage = Passage("Equation", display[0], number, labels=[label], body=body, end=display[-1])
                self.outline.displays.setdefault(label, passage)
                first = stop + 1


def _is_in_a_list(body: list[Token]) -> bool:
    opened, closed = (sum(each.inside(end) == "enumerate" for each in body) for end in (r"\begin", r"\end"))
    return opened > closed


def _rows(display: list[Token]) -> Iterator[tuple[int, int]]:
    start, level = 1, 0
    for place, token in enumerate(display[1:-1], 1):
        level += bool(token.text == "{" or token.inside(r"\begin")) - bool(token.text == "}" or token.inside(r"\end"))
        if token.text == r"\\" and not level:
            yield start, place
            start = place + 1
    yield start, len(display) - 1
