data "terraform_remote_state" "network" {
  backend = "s3"

  config = {
    bucket = "acme-terraform-state"
    key    = "network/prod.tfstate"
    region = "eu-west-1"
  }
}

variable "instance_class" {
  default = "db.t4g.medium"
}

variable "encrypted" {
  type = bool
}

module "refunds" {
  source = "git::https://github.com/acme/terraform-modules.git//queue?ref=v1.1.0"

  name = "refunds"
}

resource "aws_db_subnet_group" "ledger" {
  name       = "ledger"
  subnet_ids = data.terraform_remote_state.network.outputs.private_subnets
}

resource "aws_db_instance" "ledger" {
  identifier                  = "ledger"
  engine                      = "postgres"
  instance_class              = var.instance_class
  allocated_storage           = 50
  storage_encrypted           = var.encrypted
  db_subnet_group_name        = aws_db_subnet_group.ledger.name
  username                    = "ledger"
  manage_master_user_password = true
}
