"""The file that holds a checkpoint's values: a zip of raw arrays, with a list of them in JSON.

Nothing in it is ever run, as a pickle would be. Zip's own checksums show up any damage.
"""

import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from tflite_edu.common import files
from tflite_edu.core.errors import DataLossError, NotFoundError, UnimplementedError
from tflite_edu.core.values import dtypes
from tflite_edu.locale import tr

Arrays = dict[str, np.ndarray]
PathLike = str | os.PathLike[str]

VERSION = 1
SUFFIX = ".tfedu"
_INDEX = "index.json"
_HDF5 = b"\x89HDF"  # How Keras's own weight files begin.


def file_of(prefix: PathLike) -> Path:
    return Path(os.fspath(prefix) + SUFFIX)


def is_tensorflows(prefix: PathLike) -> bool:
    return os.path.isfile(f"{os.fspath(prefix)}.index") and not file_of(prefix).exists()


def exists(prefix: PathLike) -> bool:
    return file_of(prefix).is_file() or is_tensorflows(prefix)


def write(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    listed = [
        {"name": name, "dtype": dtypes.of_array(x).name, "shape": x.shape} for name, x in arrays.items()
    ]
    parts = {str(number): _to_bytes(x) for number, x in enumerate(arrays.values())}
    files.write(
        path, files.zip_bytes({_INDEX: files.json_bytes({"version": VERSION, "arrays": listed}), **parts})
    )


def _to_bytes(array: np.ndarray) -> bytes:
    is_text = array.dtype == object
    return json.dumps([text.hex() for text in array.flat]).encode() if is_text else array.tobytes()


def _from_bytes(data: bytes, dtype: dtypes.DType) -> np.ndarray:
    if dtype is dtypes.string:
        return np.array([bytes.fromhex(text) for text in json.loads(data)], object)
    return np.frombuffer(data, dtype._numpy)


def read_checkpoint(prefix: PathLike) -> Arrays:
    if is_tensorflows(prefix):
        raise _not_ours(f"{os.fspath(prefix)}.index")
    return read(file_of(prefix))


def read(path: Path) -> Arrays:
    """All the arrays, or an error that says what is wrong with the file."""
    if not path.is_file():
        raise NotFoundError(
            None,
            None,
            f"Failed to find any matching files for {os.fspath(path).removesuffix(SUFFIX)}\n"
            + tr(
                "There is no {}. Give the path that `save` returned, or tf.train.latest_checkpoint(folder).",
                path,
            ),
        )
    with path.open("rb") as file:
        if file.read(len(_HDF5)) == _HDF5:
            raise _not_ours(path)
    try:
        return _unpack(path)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        message = f"{path} is damaged, or is not a checkpoint.\n" + tr(
            "Nothing was restored. The cause: {!r}", error
        )
        raise DataLossError(None, None, message) from None


def _unpack(path: Path) -> Arrays:
    with zipfile.ZipFile(path) as archive:
        index = json.loads(archive.read(_INDEX))
        if index["version"] > VERSION:
            raise UnimplementedError(
                None,
                None,
                f"{path} was written by a newer tflite-edu.\n"
                + tr(
                    "Its format is {}, and this one reads {}. Upgrade to use it.", index["version"], VERSION
                ),
            )
        return {
            each["name"]: _from_bytes(archive.read(str(n)), dtypes.as_dtype(each["dtype"])).reshape(
                each["shape"]
            )
            for n, each in enumerate(index["arrays"])
        }


def _not_ours(path: PathLike) -> Exception:
    return UnimplementedError(
        None,
        None,
        f"{os.fspath(path)} was written by the real TensorFlow or Keras.\n"
        + tr(
            "tflite_edu reads only its own format. To bring weights over, save them there with "
            "np.savez, and assign them here."
        ),
    )
