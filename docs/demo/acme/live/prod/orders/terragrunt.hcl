include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "git::https://github.com/acme/terraform-modules.git//queue?ref=v1.4.0"
}
