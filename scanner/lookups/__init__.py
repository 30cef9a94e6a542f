"""Release lists and provider schemas from outside, into snapshots."""
