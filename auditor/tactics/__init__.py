"""Whatever finds proofs. It is not trusted, since the logic checks what it finds."""
