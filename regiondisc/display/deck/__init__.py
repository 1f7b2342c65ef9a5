"""Interactive pydeck maps, for the dashboard and for notebooks. Nothing here needs Streamlit."""
