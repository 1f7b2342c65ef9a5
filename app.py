"""The dashboard's pages and navigation. Start it with ``regiondisc`` or ``streamlit run app.py``."""

from pathlib import Path

import streamlit as st

from regiondisc.ui import routes, shell

PAGES = {
    "discover": ("travel_explore", "Ask a question and see the regions that answer it."),
    "data": ("table", "Load your own files or a sample, and check how they were read."),
    "combine": ("layers", "Filter and reshape a layer, or join it to another."),
    "explore": ("manage_search", "Search all columns for findings, with no question in mind."),
    "tune": ("tune", "Find good slider settings, and see how stable the regions are."),
    "compare": ("compare", "Put two algorithms or two settings side by side."),
    "publish": ("ios_share", "Export maps, tables, a report, or a recipe that repeats the run."),
    "learn": ("school", "Follow the method step by step on 15 points."),
    "projects": ("folder_open", "Name, download, reopen or delete your saved work."),
}
FOLDER = Path(__file__).parent / "pages"


def main() -> None:
    """Draw the navigation and the chosen page."""
    shell.style_page()
    pages = [
        st.Page(
            FOLDER / f"{name}.py",
            title=name.title(),
            icon=f":material/{icon}:",
            default=name == "discover",
            help=purpose,
        )
        for name, (icon, purpose) in PAGES.items()
    ]
    shell.run_page(st.navigation(pages, position="top"))


# Given a function, Streamlit does not run the files in pages/ by themselves, so deep links pass through here.
app = st.App(main, on_script_error=shell.show_error, lifespan=shell.lifespan, routes=routes.routes())

if __name__ == "__main__":  # under Streamlit's AppTest, or as ``python app.py``
    main() if st.runtime.exists() else app.run()
