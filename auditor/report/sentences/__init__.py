"""The sentence for each topic of a `Note`.

A sentence is a format string. Beside Python's own formats, ``{count:#trial}`` gives a number with its noun, and the
format of a list is the text that joins its members.
"""

from string import Formatter

from auditor.notes import Note
from auditor.plurals import number_of
from auditor.report.sentences import judging, mdps, points, project, runs

SENTENCES = {
    "text": "{text}",
    **points.SENTENCES,
    **mdps.SENTENCES,
    **runs.SENTENCES,
    **judging.SENTENCES,
    **project.SENTENCES,
}


class _Formatter(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Note):
            return sentence(value)
        if isinstance(value, list):
            return format_spec.join(self.format_field(member, "") for member in value)
        if isinstance(value, str):
            return value
        if isinstance(value, int) and format_spec.startswith("#"):
            return number_of(value, format_spec.removeprefix("#"))
        return format(value, format_spec)


def sentence(note: Note) -> str:
    """Put a note into words.

    >>> sentence(Note(topic="text", values={"text": "Braces {stay} as they are."}))
    'Braces {stay} as they are.'
    """
    return _Formatter().vformat(SENTENCES[note.topic], (), note.values)
