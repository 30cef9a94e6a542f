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
  source = "../../modules/bucket"

  name = "acme-prod-logs"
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

output "database_address" {
  description = "The host name of the main database."
  value       = aws_db_instance.main.address
}
