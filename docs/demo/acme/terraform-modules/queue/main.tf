terraform {
  required_version = ">= 1.5"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
  }
}

variable "name" {
  description = "The name of the queue."
  type        = string
}

resource "aws_sqs_queue" "this" {
  name = var.name
}

output "url" {
  description = "Where to send messages."
  value       = aws_sqs_queue.this.url
}
