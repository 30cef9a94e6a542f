"""The names of the files that Terraform itself writes."""

LOCK_FILE = ".terraform.lock.hcl"
