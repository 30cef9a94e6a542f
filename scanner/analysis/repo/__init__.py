"""One repo's facts, and what follows from them. Every report starts here."""
