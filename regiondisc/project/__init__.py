"""A user's work, apart from any dashboard: recipes, scripts, layers and runs."""
