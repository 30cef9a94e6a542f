"""The Python process itself: its optional libraries and its memory."""
