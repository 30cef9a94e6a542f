"""Where tffacts keeps its cache."""

import os
from pathlib import Path


def cache_directory() -> Path:
    if chosen := os.environ.get("TFFACTS_CACHE"):
        return Path(os.path.expanduser(chosen)).absolute()
    import platformdirs

    return Path(platformdirs.user_cache_dir("tffacts", appauthor=False)).absolute()
