"""The script that a worker process runs.

Its interpreter may be another one, with its own NumPy and PyTorch. So our packages are loaded by
their locations, and the folder that holds them (the daemon's site-packages) stays off the path.
The arguments are the folder of `theia_native`, and the worker's name for process lists.
"""

import importlib.util
import sys
from pathlib import Path


def main() -> None:
    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]
    _load_package("theia_native", Path(sys.argv[1]))
    _load_package("theia_grounding", here.parent)

    from theia_grounding.pool.child import serve

    serve()


def _load_package(name: str, folder: Path) -> None:
    spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules[name] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


if __name__ == "__main__":
    main()
