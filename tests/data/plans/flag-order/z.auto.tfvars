flag_then_file = "auto"
two_flags      = "auto"
only_auto      = "auto"
whole_map      = { auto = 1 }
