"""What a CRF can say of a token."""

LABELS = "OBI"
OUTSIDE, BEGIN, INSIDE = range(3)
"""A span starts at BEGIN, or at an INSIDE that follows OUTSIDE, and goes on while INSIDE."""
