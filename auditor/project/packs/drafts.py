"""Running a draft, with each mistake in it told by its line."""

import re
import sys
import traceback
from pathlib import Path
from types import ModuleType

from auditor.errors import DeclarationError, InputError
from auditor.project.packs.literals import exact_arithmetic
from auditor.theory.problem import digest


def run_draft(path: Path, source: bytes) -> ModuleType:
    """Run a draft's source as a new module. The draft's imports must be in place."""
    module = ModuleType(f"_draft_{digest(str(path))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        with exact_arithmetic(path.parent) as run:
            run(source, module)
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        raise DeclarationError(f"{error.filename or path}{line}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise DeclarationError(f"{_place(error, path)}: {_explain(error)}") from None
    return module


def _place(error: BaseException, draft: Path) -> str:
    """The last line of the draft that was running, and that of a file beside it if the mistake lies there."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == str(draft)][-1:]
    beside = [frame for frame in frames if Path(frame.filename).parent == draft.parent][-1:]
    return ": ".join(dict.fromkeys(f"{frame.filename}, line {frame.lineno}" for frame in own + beside)) or str(draft)


def _explain(error: BaseException) -> str:
    """An error in one line. For a common mistake with formulas, it says what to write instead."""
    text = " ".join(str(error).split())
    if isinstance(error, InputError):
        return text
    if re.search("'(Expression|int|float)' object is not callable", text):
        return "a formula is followed by a bracket; write x * (y + 1) for x(y + 1), and a table without its indices"
    if "'Expression' object is not subscriptable" in text:
        return "a table takes no index; it stands for its entry at each step, state and action"
    if "Expression" in text and "iterable" in text:
        return 'one symbol stands where several are needed; give one name for each, as in x, y = reals("x y")'
    if isinstance(error, TypeError) and "'Statement'" in text:
        return "when(...) is a whole statement; list it in `holds` beside the others"
    if isinstance(error, TypeError | AttributeError) and "Expression" in text:
        return f"a formula cannot do this; use the functions of auditor ({text.replace('Expression', 'formula')})"
    return f"{type(error).__name__}: {text}"
