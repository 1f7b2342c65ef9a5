"""Publish: export maps, tables and a report, and save or open the recipe that repeats the run."""

import streamlit as st

from regiondisc.ui import publish, recipes, search, shell, state

figure, files = st.columns([1, 1], gap="large")
with st.sidebar:
    st.subheader("Open a recipe", anchor=False)
    with shell.explained():
        recipes.open_recipe()

with figure:
    layer = state.choose_layer()
    result = search.require_result()
if result is not None:
    with figure:
        preview = st.container()
        options = publish.edit_options(layer)
        with preview:
            publish.show_preview(result, options)
    with files:
        publish.show_downloads(result, layer, options)
with files:
    recipes.show_recipe(layer, state.current_settings())
