"""Questions to the snapshots of releases and of provider schemas."""
