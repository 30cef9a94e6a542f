"""Hold the evaluator against real Terraform, one expression at a time.

    python -m tests.lang.oracle 'upper(var.string)' 'tolist([1, "a"])'
    python -m tests.lang.oracle < expressions.txt            # one a line
    python -m tests.lang.oracle --seeds 0:2000
    python -m tests.lang.oracle --seeds 0:500 --function format --function formatlist

Given expressions, it prints Terraform's verdict beside ours. Given seeds, it generates one
expression for each, and prints the contradictions, shortest first, and the counts. `--held-back`
also lists those of which we say less than Terraform. The exit code is 1 on a contradiction.
The command keeps Terraform's verdicts in the temporary directory, so a second run is quick.

An expression may use the variables, unknown values and files of `prelude.py`.
`variable(list(string)) = [1]` stands for the value that a module's variable of that type gets.

It is a contradiction if:

- we know a value or a type that differs from Terraform's, or that Terraform doesn't know;
- we fail where Terraform doesn't, or give a wholly known value where it fails;
- we show what Terraform marks as sensitive or ephemeral.

To give unknown where Terraform knows or fails, or to hide what it shows, is to hold back. That is
counted, but is no contradiction.
"""
