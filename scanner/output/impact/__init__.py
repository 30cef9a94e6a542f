"""The reports of `impact`."""
