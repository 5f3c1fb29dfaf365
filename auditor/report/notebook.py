"""Claims, findings and MDPs as HTML for Jupyter."""

from auditor.claims.claim import Claim
from auditor.judge.finding import Finding
from auditor.mdp.model import MDP
from auditor.report.describing import describe
from auditor.report.pages.diagrams import mdp_diagram
from auditor.report.pages.page import environment


def as_html(shown: object) -> str:
    """Draw a claim, a finding or an MDP."""
    values: dict[str, object] = {"known": {}, "page": None, "claim": None, "finding": None, "mdp": None}
    if isinstance(shown, Claim):
        values |= {"name": shown.id, "kind": shown.kind, "claim": describe(shown)}
    elif isinstance(shown, Finding):
        values |= {"name": shown.id, "kind": shown.kind, "claim": shown.claim, "finding": shown}
    elif isinstance(shown, MDP):
        values |= {"mdp": shown, "drawn": mdp_diagram(shown)}
    return environment().get_template("notebook.html").render(values)
