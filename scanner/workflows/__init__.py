"""One plain function per job, joining the other packages. No printing."""
