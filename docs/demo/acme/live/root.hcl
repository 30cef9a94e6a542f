remote_state {
  backend = "s3"
  config = {
    bucket       = "acme-terraform-state"
    key          = "live/${path_relative_to_include()}.tfstate"
    region       = "eu-west-1"
    use_lockfile = true
  }
}
