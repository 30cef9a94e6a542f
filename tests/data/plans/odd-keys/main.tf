locals {
  keys = toset([
    "", " ", "0", "a.b", "a[0]", "say \"hi\"", "back\\slash", "two\nlines", "tab\t", "return\r",
    "$${x}", "%%{x}", "$$${x}", "$", "100%", "é", "e\u0301e", "日本", "😀", "\u0001", "\u007f",
    "no\u00a0break", "zero\u200bwidth", "\u202eturned", "\u2028", "\U000E0001", "<b>&", "module.m",
  ])
}

resource "terraform_data" "r" {
  for_each = local.keys
  input    = each.key
}

module "m" {
  source   = "./m"
  for_each = { "a\"].b[\"c" = 1, "x.y" = 2 }
}

resource "terraform_data" "größe-1" {
  input = [terraform_data.r["0"].input, terraform_data.r[0].input, module.m["x.y"].o]
}
