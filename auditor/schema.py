"""Checking the shape of stored data, with errors that name the place."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from auditor.errors import InputError, located
from auditor.files import check_format, read_json


class Record(BaseModel):
    """Stored data. An unknown key is an error, since it may be a misspelt one."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


R = TypeVar("R", bound=Record)


def read_record(path: Path, model: type[R], kind: str, version: int) -> R:
    """Read a file of this ``kind``, in any version up to the given one."""
    return read_versioned(path, model, kind, version)[0]


def read_versioned(path: Path, model: type[R], kind: str, version: int) -> tuple[R, int]:
    """The record, and the version of the format that it is stored in. ``version`` is the newest."""
    data = read_json(path)
    with located(path):
        if not isinstance(data, dict):
            raise InputError(f"not a {kind} file")
        found = check_format(data, kind, version)
        return parse(model, {key: value for key, value in data.items() if key != "format"}), found


def parse(model: type[R], data: Any) -> R:
    """Check data against a model. The error names the first key that is wrong."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
