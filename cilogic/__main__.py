"""`python -m cilogic` is the `cilogic` command."""

from cilogic.cli.main import main

if __name__ == "__main__":
    main()
