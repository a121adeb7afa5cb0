"""Opt-in evaluations of a `surefoot` binary on apps and pages that others wrote."""
