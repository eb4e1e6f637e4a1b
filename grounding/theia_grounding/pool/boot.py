"""The script that a worker process runs.

Its interpreter may be another one, with its own NumPy and PyTorch. So this package is loaded by
its location, and the folder that holds it (the daemon's site-packages) stays off the path.
"""

import importlib.util
import sys
from pathlib import Path


def main() -> None:
    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]
    spec = importlib.util.spec_from_file_location("theia_grounding", here.parent / "__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules[spec.name] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)

    from theia_grounding.pool.child import serve

    serve()


if __name__ == "__main__":
    main()
