"""Streamlit and pydeck parts that the pages share."""
