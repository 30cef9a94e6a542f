"""What Terraform does to addresses: `moved`, `removed` and `import` blocks, keys and counts."""
