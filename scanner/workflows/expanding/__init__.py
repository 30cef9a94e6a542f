"""What every command that expands roots needs: their files, inputs and remote modules."""
