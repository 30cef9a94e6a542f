instance_class = "db.r6g.large"
encrypted      = false
