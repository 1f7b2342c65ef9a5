"""Controls, maps, charts and tables that several pages use."""
