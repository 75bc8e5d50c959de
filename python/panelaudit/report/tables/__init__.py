"""Tables to paste into a paper."""
