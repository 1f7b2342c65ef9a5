"""Explore: search all columns for findings, with no question in mind."""

from regiondisc.ui import explore, state

layer = state.active_layer()
job = explore.follow(layer)
if job is not None and job.value is not None:
    explore.show_findings(layer.data, job)
