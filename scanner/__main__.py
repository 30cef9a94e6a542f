"""Where `tffacts` and `python -m scanner` start."""

import os
import signal


def main() -> None:
    # Loading takes long enough for a Ctrl-C, and there is nothing to clean up yet.
    for name in ("SIGINT", "SIGTERM"):
        if signal.getsignal(number := getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(number, lambda *_: os._exit(130))

    from scanner.cli import app

    app.main()


if __name__ == "__main__":
    main()
