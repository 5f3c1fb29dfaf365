"""How the engine's objects show themselves. The code that does it lies above them, so it is registered here."""

from typing import Protocol


class Renderer(Protocol):
    def as_text(self, shown: object) -> str: ...

    def as_html(self, shown: object) -> str: ...


_renderer: Renderer


def register(renderer: Renderer) -> None:
    """The package `auditor` calls this once, as it is imported."""
    global _renderer
    _renderer = renderer


def as_text(shown: object) -> str:
    return _renderer.as_text(shown)


class Displayed:
    """An object that a notebook shows as HTML."""

    def _repr_html_(self) -> str:
        return _renderer.as_html(self)
