# The missing closing quote is deliberate: the demo shows a parse error.
resource "aws_sns_topic" "alerts" {
  name = "staging-alerts
}
