module "queue" {
  source = "../.."

  name = "example"
}
