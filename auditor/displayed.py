"""Jupyter's hook for the core types."""


class Displayed:
    def _repr_html_(self) -> str:
        # The one import against the layers, which pyproject.toml lists. It runs only when a notebook asks.
        from auditor.report.notebook import as_html

        return as_html(self)
