"""What is wrong in a repo: the rules, and the findings that they give."""
