"""Files to facts, and running many scans."""
