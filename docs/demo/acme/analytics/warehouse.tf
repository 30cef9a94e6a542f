resource "aws_s3_bucket_acl" "lake" {
  bucket = aws_s3_bucket.lake.id
  acl    = "public-read"
}

resource "aws_db_instance" "warehouse" {
  identifier          = "warehouse"
  engine              = "postgres"
  engine_version      = "11.22"
  instance_class      = "db.r6g.large"
  allocated_storage   = 500
  deletion_protection = true

  tags = { team = "analytics" }
}

resource "aws_security_group" "bastion" {
  name = "bastion"
  tags = { team = "analytics" }

  ingress {
    protocol    = "tcp"
    from_port   = 22
    to_port     = 22
    cidr_blocks = ["0.0.0.0/0"]
  }
}
