"""How results look in any medium: colours, headings and the basemap."""
