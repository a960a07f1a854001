import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
BUILT = ("__pycache__", "*.egg-info")


def test_the_wheel_holds_every_file_under_neurogas_alone(tmp_path):
    for folder in ("boards", "golden", "hdl", "sim", "src"):
        ignored = shutil.ignore_patterns(*BUILT)
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True, ignore=ignored)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, tmp_path)
    program = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    shutil.copytree(tmp_path / "src", tmp_path / "followed")
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, capture_output=True)

    (wheel,) = tmp_path.glob("dist/*.whl")
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    sources = (path for path in (tmp_path / "followed").rglob("*") if path.is_file())
    assert packed == {path.relative_to(tmp_path / "followed").as_posix() for path in sources}
