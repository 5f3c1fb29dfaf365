"""The lock has the verdicts that were last accepted. It is compared with, and never read as an answer."""
