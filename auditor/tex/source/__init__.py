"""From .tex files to numbered statements, with the macros expanded."""
