"""`python -m tools.client_code`: run it after changing a model."""

from tools.client_code.files import GENERATED

if __name__ == "__main__":
    for path, render in GENERATED.items():
        path.write_text(render(), encoding="utf-8", newline="\n")
