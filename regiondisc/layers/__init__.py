"""Files and databases in, GeoDataFrames out; preparing and combining layers."""
