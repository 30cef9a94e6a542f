"""`python -m scanner`, the same as `tffacts`."""

from scanner.cli.app import main

if __name__ == "__main__":
    main()
