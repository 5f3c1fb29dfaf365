"""The proof of a claim about matrices that has no script: one line, which cites the lemmas that look like it."""

from auditor.claims.claim import Claim
from auditor.logic.goals import Goal
from auditor.proofs.derivations.matrices import FACTS
from auditor.proofs.foundations.premises import ClaimProof
from auditor.proofs.language.checking import Checker, Library
from auditor.proofs.language.concluding import follow
from auditor.proofs.language.known import Known
from auditor.proofs.language.outline import Citation, Outline
from auditor.proofs.language.scope import Scope
from auditor.proofs.language.translation import Sentence
from auditor.proofs.language.writer import ProofWriter
from auditor.proofs.library import LEMMAS, matrices
from auditor.tactics.lines import Derived
from auditor.theory.problem import Problem

EFFORT_ON_A_GUESS = 0.2
MOST_LEMMAS = 3

_LEMMAS: list[Claim] = [lemma for lemma, home in LEMMAS.items() if home is matrices]


def in_one_line(claim: Claim, problem: Problem, goal: Goal, library: Library) -> Derived:
    """Raises `NotDerived`. One of the library's own lemmas cites no other, and has facts in formulas instead."""
    lemmas: list[Claim] = []
    if claim in FACTS:
        facts = FACTS[claim](ClaimProof(claim, problem, goal, []))
        library = library._replace(background=[fact.sequent for fact in facts])
    else:
        library = library._replace(effort=EFFORT_ON_A_GUESS)
        lemmas = _needed(claim, Checker(claim, problem, goal, library))
    return follow(Outline([], ProofWriter(claim).conclusion(lemmas, claim.place)), claim, problem, goal, library)


def _needed(claim: Claim, checker: Checker) -> list[Claim]:
    """The lemmas that close the claim. They are taken on trust here, so that the others need not be derived."""
    scope, used = Scope(), set()
    sentences = checker.sentences(claim.statements, scope)
    checker.notice_matrices(sentences, scope, 0)
    for sentence in sentences:
        if sentence.formula in scope.verbatim:
            continue
        used.update(checker.transcript.used_by(checker.closed(sentence, _likely(checker, sentence, scope), scope)))
    return [lemma for lemma in _LEMMAS if lemma.id in used]


def _likely(checker: Checker, sentence: Sentence, scope: Scope) -> list[Known]:
    """The facts of those lemmas whose premises hold, and whose conclusions have most in common with a sentence."""
    likeness: dict[Claim, int] = {}
    for lemma in _LEMMAS:
        instances = checker.reasons.cited(lemma).instances({}, sentence, [], checker.translation, scope.frame)
        # Any two statements about matrices have their dimension in common.
        if alike := [instance for instance in instances if instance.shared > 1 or not instance.foreign]:
            likeness[lemma] = max(instance.shared - instance.foreign for instance in alike)
    facts: list[list[Known]] = []
    for lemma in sorted(likeness, key=lambda lemma: -likeness[lemma]):
        gathered = checker.reasons.gather([Citation(lemma)], sentence, scope, on_trust=True)
        # An instance with a premise that was not shown is an implication. Another instance may still serve.
        if met := [fact for fact in gathered.facts if not gathered.unmet or fact.at({}).conclusion.op != "implies"]:
            facts.append(met)
        if len(facts) == MOST_LEMMAS:
            break
    return [fact for own in facts for fact in own]
