"""The pieces that several reports share."""
