"""Getting the decision of each line: from the cache, in this process, or from workers."""

import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from auditor.caching import cache_folder, engine_digest
from auditor.errors import Crash, InputError
from auditor.files import write_json
from auditor.limits import OutOfTime, allowed, cpu_limit
from auditor.processes import cores, workers
from auditor.progress import Progress
from auditor.schema import Record, read_record
from auditor.tex.lines.deciding import MOST_SECONDS, Checker
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.results import Decision, Use
from auditor.tex.lines.survey import Survey
from auditor.theory.problem import digest

# A worker has to read the paper first, which is not worth it for fewer lines than this.
LINES_FOR_A_WORKER = 8


class Answer(Record):
    """A decision that names no place, and so stays right when the source moves.

    ``ranks`` has a number for each use. It says which of the relations with that text is meant.
    """

    decision: Decision
    ranks: list[int]
    stopped: Literal["time-limit", "crash"] | None = None


class Outcome(NamedTuple):
    """An answer, with the relation that each of its uses names. A convention or a lemma names none."""

    answer: Answer
    used: list[Relation | None]


def decide_all(
    survey: Survey, main: Path, jobs: int | None, progress: Progress, *, fresh: bool
) -> dict[Relation, Outcome]:
    """Decide every line of a paper. Only those whose key is not in the cache cost any work."""
    checker = Checker(survey)
    answers: dict[Relation, Answer] = {}
    waiting: dict[str, list[Relation]] = defaultdict(list)
    for line in survey.lines:
        key = _key(checker.key_of, line) if line.role == "obligation" else None
        if key is None:
            answers[line] = _answer(checker, line)
        elif not fresh and (cached := _load(key)):
            answers[line] = cached
        else:
            waiting[key].append(line)
    with progress(len(waiting)) as advance:
        for key, answer in _answers(checker, main, {key: own[0] for key, own in waiting.items()}, jobs, fresh=fresh):
            answers |= dict.fromkeys(waiting[key], answer)
            _save(key, answer)
            advance(1)
    return {line: Outcome(answer, _used(checker, line, answer)) for line, answer in answers.items()}


def _key(key_of: Callable[[Relation], str], line: Relation) -> str | None:
    """A line's key in the cache. If finding its facts crashes, it has none, and deciding it will report the crash."""
    with suppress(Exception):
        return digest(engine_digest() + key_of(line))
    return None


def _answers(
    checker: Checker, main: Path, lines: dict[str, Relation], jobs: int | None, *, fresh: bool
) -> Iterator[tuple[str, Answer]]:
    """Yield the key and the answer of each line as it finishes.

    After an edit, most are found under their narrow keys. Those are slow to work out, so that is done here only until
    it is clear that workers are worth starting.
    """
    unknown: dict[str, str | None] = {}
    later = iter(lines)
    for key in later:
        narrow = _key(checker.narrow_key_of, lines[key])
        if not fresh and narrow and (cached := _load(narrow)):
            yield key, cached
        else:
            unknown[key] = narrow
        if len(unknown) == 2 * LINES_FOR_A_WORKER:
            break
    rest = list(later)
    worthwhile = (len(unknown) + len(rest)) // LINES_FOR_A_WORKER
    count = min(cores(jobs), worthwhile) if worthwhile > 1 else 1
    if count == 1:
        yield from ((key, _kept(narrow, _answer(checker, lines[key]))) for key, narrow in unknown.items())
        yield from ((key, _found_or_decided(checker, lines[key], fresh=fresh)) for key in rest)
        return
    try:
        with workers(count) as pool:
            work = partial(_answer_in_a_worker, main, fresh=fresh)
            keys = {pool.submit(work, lines[key].order, key): key for key in (*unknown, *rest)}
            yield from ((keys[future], future.result()) for future in as_completed(keys))
    except BrokenExecutor:
        raise Crash("a worker died; the finished lines are kept, and the same command goes on from there") from None


def _found_or_decided(checker: Checker, line: Relation, *, fresh: bool) -> Answer:
    narrow = _key(checker.narrow_key_of, line)
    cached = _load(narrow) if narrow and not fresh else None
    return cached or _kept(narrow, _answer(checker, line))


def _kept(key: str | None, answer: Answer) -> Answer:
    if key:
        _save(key, answer)
    return answer


@cache
def _checker_of(main: Path) -> Checker:
    """A worker reads the paper once, for all the lines that it gets."""
    return Checker(Survey(main))


def _answer_in_a_worker(main: Path, order: int, key: str, *, fresh: bool) -> Answer:
    checker = _checker_of(main)
    relations = checker.survey.relations
    if order >= len(relations) or not relations[order].passage or _key(checker.key_of, relations[order]) != key:
        raise InputError(f"{main} was edited during the check; run it again")
    return _found_or_decided(checker, relations[order], fresh=fresh)


def _answer(checker: Checker, line: Relation) -> Answer:
    """Decide one line. A crash is that line's alone, so that the others still finish."""
    try:
        with cpu_limit(2 * allowed(MOST_SECONDS)) as limit:
            decision = checker.decide(line)
            is_cut_short = limit.stopped_z3 or limit.seconds - limit.left >= MOST_SECONDS
    except OutOfTime:
        decision, is_cut_short = Decision(status="open"), True
    except InputError:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"the auditor crashed: {type(error).__name__} in {place.name}, line {place.lineno}: {error}"
        return Answer(decision=Decision(status="unread", cause=cause), ranks=[], stopped="crash")
    ranks = list(map(_rank, decision.uses, _namesakes(checker, line, decision.uses)))
    uses = [Use(tex=use.tex, name=use.name) for use in decision.uses]
    stopped: Literal["time-limit"] | None = "time-limit" if is_cut_short and decision.status != "follows" else None
    return Answer(decision=decision.model_copy(update={"uses": uses}), ranks=ranks, stopped=stopped)


def _namesakes(checker: Checker, line: Relation, uses: Sequence[Use]) -> Iterator[list[Relation]]:
    """For each use, the relations that a line may use and that have its text. A convention or a lemma has none."""
    offers = checker.offers_to(line) if any(not use.name for use in uses) else []
    for use in uses:
        if use.name:
            yield []
        else:
            offered = [offer.relation for offer in offers if offer.relation.tex == use.tex]
            yield offered or [relation for relation in checker.survey.relations if relation.tex == use.tex]


def _rank(use: Use, namesakes: Sequence[Relation]) -> int:
    places = ((relation.at.file.name, relation.line) for relation in namesakes)
    return next((rank for rank, place in enumerate(places) if place == (use.file, use.line)), 0)


def _used(checker: Checker, line: Relation, answer: Answer) -> list[Relation | None]:
    ranked = zip(_namesakes(checker, line, answer.decision.uses), answer.ranks, strict=True)
    return [next(iter(namesakes[rank:]), None) for namesakes, rank in ranked]


def _load(key: str) -> Answer | None:
    """Look an answer up. A damaged entry counts as missing."""
    with suppress(InputError):
        answer = read_record(_path(key), Answer, "line", 1)
        if len(answer.ranks) == len(answer.decision.uses):
            return answer
    return None


def _save(key: str, answer: Answer) -> None:
    if not answer.stopped:
        with suppress(InputError):
            write_json(_path(key), {"format": "line/1", **answer.model_dump(exclude_none=True)}, depth=0)


def _path(key: str) -> Path:
    return cache_folder() / "lines" / f"{key}.json"
