"""From the text of cells to numbers, dates, detection limits and coordinates."""
