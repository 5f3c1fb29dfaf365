"""What `str` and a notebook show for the engine's objects."""

from auditor.judge.finding import Finding
from auditor.notes import Note
from auditor.report.sentences import sentence
from auditor.report.wording import summary_lines


def as_text(shown: object) -> str:
    if isinstance(shown, Note):
        return sentence(shown)
    assert isinstance(shown, Finding)
    return "\n".join(summary_lines(shown))


def as_html(shown: object) -> str:
    from auditor.report import notebook  # it imports the templates, which text does without

    return notebook.as_html(shown)
