"""Facts of Terragrunt units, from their files alone."""
