import os
import subprocess
import sys

import pytest

HELPER = "from regiondisc.core.compiled import jit\n@jit\ndef factor():\n    return {}\n"
KERNEL = "from helper import factor, jit\n@jit\ndef run():\n    return 7 * factor()\n"


def test_a_cached_kernel_follows_an_edit_in_another_file(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)
    for factor in (2, 30):
        (tmp_path / "helper.py").write_text(HELPER.format(factor))
        command = [sys.executable, "-c", "import kernel; print(kernel.run())"]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == 7 * factor


def run_kernel(folder, first="", **env):
    """The kernel's answer in a new process, and whether it came from the cache."""
    (folder / "kernel.py").write_text(KERNEL)
    (folder / "helper.py").write_text(HELPER.format(6))
    code = f"{first}\nimport kernel; print(kernel.run(), sum(kernel.run.stats.cache_hits.values()))"
    env = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")} | env
    return tuple(map(int, subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=env).split()))


def zeroed_in_the_middle(content):
    return content[:500] + bytes(500) + content[1000:]


@pytest.mark.parametrize(
    ("ending", "damage"), [("nbi", lambda content: content[:40]), ("nbc", zeroed_in_the_middle)]
)
def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path, ending, damage):
    run_kernel(tmp_path)
    for file in tmp_path.rglob(f"*.{ending}"):
        file.write_bytes(damage(file.read_bytes()))
    assert [run_kernel(tmp_path), run_kernel(tmp_path)] == [(42, 0), (42, 1)]


@pytest.mark.skipif(sys.platform == "win32", reason="It has no limit on the size of a file.")
def test_a_full_cache_is_done_without(tmp_path):
    assert run_kernel(tmp_path, "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (2000, 2000))") == (42, 0)
    assert not list(tmp_path.rglob("*.nb*"))


def test_kernels_run_where_no_cache_can_be_made(tmp_path):
    for name in ("cache", "__pycache__", "home"):
        (tmp_path / name).touch()  # a file in the way stops even the superuser
    assert run_kernel(tmp_path, HOME=str(tmp_path / "home"), XDG_CACHE_HOME=str(tmp_path / "home")) == (42, 0)
