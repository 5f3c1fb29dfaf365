"""Claims, findings and MDPs as HTML for Jupyter."""

from auditor.claims.claim import Claim
from auditor.judge.finding import Finding
from auditor.mdp.model import MDP
from auditor.report.describing import describe
from auditor.report.pages.diagrams import mdp_diagram
from auditor.report.pages.page import environment


def as_html(shown: object) -> str:
    return (
        environment()
        .get_template("notebook.html")
        .render(
            known={},
            page=None,
            kind=shown.kind if isinstance(shown, Claim | Finding) else None,
            finding=shown if isinstance(shown, Finding) else None,
            name=shown.id if isinstance(shown, Claim | Finding) else None,
            claim=describe(shown) if isinstance(shown, Claim) else shown.claim if isinstance(shown, Finding) else None,
            mdp=shown if isinstance(shown, MDP) else None,
            drawn=mdp_diagram(shown) if isinstance(shown, MDP) else None,
        )
    )
