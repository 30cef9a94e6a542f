"""Import a library that only an optional extra installs."""

from importlib import import_module
from types import ModuleType

from scanner.errors import IncompleteError

# Naming the library works however tffacts was installed: from a clone, a wheel or a git URL.
LIBRARIES = {
    "cluster": "distributed",
    "parquet": "pyarrow",
    "providers": "grpcio",
    "query": "duckdb",
    "s3": "boto3",
}


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise IncompleteError(
            f"The extra tffacts[{extra}] is not installed. Run: pip install {LIBRARIES[extra]}"
        ) from None
