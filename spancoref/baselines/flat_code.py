"""Copy a baseline's code into a checkpoint, where Transformers needs every module in one folder."""

import re
from pathlib import Path

_IMPORT = re.compile(r"^from (\.\.model)?\.(\w+) import", re.MULTILINE)


def copy_flat(module: Path, folder: Path) -> None:
    """Copy `module` and all that it imports from its siblings and from `model/`."""
    waiting, copied = [module], set()
    while waiting:
        file = waiting.pop()
        if file.name not in copied:
            copied.add(file.name)
            code = file.read_text(encoding="utf-8")
            (folder / file.name).write_text(_IMPORT.sub(r"from .\2 import", code), encoding="utf-8")
            for in_model, name in _IMPORT.findall(code):
                waiting.append((file.parent.with_name("model") if in_model else file.parent) / f"{name}.py")
