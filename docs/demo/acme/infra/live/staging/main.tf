variable "cidr" {
  default = "10.1.0.0/16"
}

module "vpc" {
  source = "terraform-aws-modules/vpc/aws"

  name = "staging"
  cidr = var.cidr
}

module "logs" {
  source = "../../modules/bucket"

  name = "acme-staging-logs"
}

module "jobs" {
  source = "git::https://github.com/acme/terraform-modules.git//queue?ref=main"

  name = "staging-jobs"
}
