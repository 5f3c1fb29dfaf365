"""The HTML pages, with their formulas, plots and diagrams. The templates are in `auditor/report/templates`."""
