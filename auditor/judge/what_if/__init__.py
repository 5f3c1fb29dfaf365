"""What becomes of a claim with another constant, with one premise fewer, or on one MDP."""
