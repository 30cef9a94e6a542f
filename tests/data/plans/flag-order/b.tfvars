flag_then_file = "b"
file_then_flag = "b"
two_files      = "b"
whole_map      = { b = 1 }
