"""`python -m theia_daemon` is the `theia` command."""

from theia_daemon.cli import main

if __name__ == "__main__":
    main()
