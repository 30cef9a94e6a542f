variable "flag_then_file" {}
variable "file_then_flag" {}
variable "two_flags" {}
variable "two_files" {}
variable "only_auto" {}
variable "equals" {}
variable "whole_map" { type = map(number) }

resource "terraform_data" "r" {
  input = [
    var.flag_then_file, var.file_then_flag, var.two_flags, var.two_files, var.only_auto, var.equals,
    var.whole_map,
  ]
}
