"""Provider schemas, from Terraform's JSON or from the providers themselves."""
