"""Explore: search all columns for findings, with no question in mind."""

from regiondisc.ui import state
from regiondisc.ui.explore import findings

layer = state.active_layer()
job = findings.follow(layer)
if job is not None and job.value is not None:
    findings.show_findings(layer.data, job)
