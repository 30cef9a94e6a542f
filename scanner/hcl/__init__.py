"""Text to blocks and expressions. Knows no Terraform."""
