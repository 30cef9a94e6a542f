"""Terraform looks at the content of a `dynamic` block only if it makes a block of it."""

from tests.expansion.running import expand, problems

CODE = """
variable "items" { type = list(string) }
resource "tls_cert_request" "r" {
  private_key_pem = "x"
  dynamic "subject" {
    for_each = var.items
    content { common_name = var.undeclared }
  }
}
"""


def test_a_bad_reference_is_a_problem_only_in_content_that_is_used():
    assert problems(expand(CODE, "items=[]")) == []
    [problem] = problems(expand(CODE, 'items=["a"]'))
    assert "var.undeclared is not declared" in problem
