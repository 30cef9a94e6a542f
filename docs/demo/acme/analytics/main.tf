variable "environment" {}

module "vpc" {
  source  = "terraform-aws-modules/vpc/aws"
  version = "3.19.0"

  name = "analytics-${var.environment}"
  cidr = "10.2.0.0/16"
}

module "events" {
  source = "git::https://github.com/acme/terraform-modules.git//queue"

  name = "events"
}

resource "aws_s3_bucket" "lake" {
  bucket = "acme-lake-${var.environment}"
}
