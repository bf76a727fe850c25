"""Other people's servers, which `./run test` unpacks where the machine has none."""

import os
import shutil
from pathlib import Path

UNPACKED = Path(__file__).resolve().parents[2] / "build-tools/usr"


def find_program(name: str) -> str:
    folders = [UNPACKED / "bin", UNPACKED / "sbin", os.environ["PATH"], "/usr/sbin"]
    path = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    assert path, f"there is no {name}; ./run test fetches it"
    return path
