"""`aggregate`: turn facts into an org's report, and deliver it."""
