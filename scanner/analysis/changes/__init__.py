"""What a change to the code will do to the objects that Terraform manages."""
