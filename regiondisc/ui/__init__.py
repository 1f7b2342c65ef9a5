"""The Streamlit dashboard: what all pages share, and a folder for each page."""
