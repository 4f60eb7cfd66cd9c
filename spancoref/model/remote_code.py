"""Write a model's code into a checkpoint, where Transformers needs every module in one folder.

What a model imports may therefore use only the standard library, torch, transformers and `from .module import name`.
"""

import re
from pathlib import Path

_IMPORT = re.compile(r"^from (\.+)((?:\w+\.)*)(\w+) import", re.MULTILINE)


def save_code(module: Path, folder: Path) -> None:
    """Copy `module` and all that it imports from this package."""
    waiting, copied = [module], dict[str, Path]()
    while waiting:
        file = waiting.pop()
        if copied.get(file.name) != file:
            if copied.setdefault(file.name, file) != file:
                raise RuntimeError(f"{file} and {copied[file.name]} would have one name in a checkpoint.")
            code = file.read_text(encoding="utf-8")
            (folder / file.name).write_text(_IMPORT.sub(r"from .\3 import", code), encoding="utf-8")
            for dots, package, name in _IMPORT.findall(code):
                waiting.append(file.parents[len(dots) - 1].joinpath(*package.split("."), f"{name}.py"))
