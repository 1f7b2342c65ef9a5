"""Explore: search all columns for findings, with no question in mind."""

from regiondisc.ui import state
from regiondisc.ui.explore import places, searches

if shown := searches.follow():
    places.show_places(state.active_layer().data, shown)
