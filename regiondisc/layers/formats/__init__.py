"""One reader a format. Each returns a `Raw` table, whose cells and coordinates are interpreted later."""
