"""Discover: ask a question of the active layer and read the regions that answer it."""

from regiondisc.ui import maps, state

maps.show_map(state.choose_layer().data, key="map")
