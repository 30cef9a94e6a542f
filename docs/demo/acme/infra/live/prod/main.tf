data "terraform_remote_state" "network" {
  backend = "s3"

  config = {
    bucket = "acme-terraform-state"
    key    = "network/prod.tfstate"
    region = "eu-west-1"
  }
}

module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "20.31.0"

  cluster_name = "prod"
  subnet_ids   = data.terraform_remote_state.network.outputs.private_subnets
}

module "logs" {
  source   = "../../modules/bucket"
  for_each = toset(["access", "audit"])

  name = "acme-prod-${each.key}-logs"
}

module "jobs" {
  source = "git::https://github.com/acme/terraform-modules.git//queue?ref=v1.4.0"

  name = "prod-jobs"
}

resource "aws_db_instance" "main" {
  identifier                  = "prod"
  engine                      = "postgres"
  instance_class              = "db.m6g.large"
  allocated_storage           = 100
  username                    = "app"
  manage_master_user_password = true

  lifecycle {
    prevent_destroy = true
  }
}

variable "replicas" {
  description = "How many read replicas the main database has."
  type        = number
}

resource "aws_db_instance" "replica" {
  count = var.replicas

  identifier          = "prod-replica-${count.index}"
  instance_class      = aws_db_instance.main.instance_class
  replicate_source_db = aws_db_instance.main.identifier
}

output "database_address" {
  description = "The host name of the main database."
  value       = aws_db_instance.main.address
}
