"""What becomes of a claim with another constant, or with one premise fewer."""
