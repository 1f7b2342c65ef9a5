"""Tables that people lay out by hand: text files and spreadsheets."""
