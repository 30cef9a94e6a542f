"""Text, Markdown, CSV and JSON. These know nothing of Terraform."""
