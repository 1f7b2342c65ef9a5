"""Results as GIS files, tables, figures and reports."""
