"""Model-labelled steps on pages that others wrote, to fit weights to."""
