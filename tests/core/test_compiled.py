import subprocess
import sys

HELPER = "from regiondisc.core.compiled import jit\n@jit\ndef factor():\n    return {}\n"
KERNEL = "from helper import factor, jit\n@jit\ndef run():\n    return 7 * factor()\n"


def test_a_cached_kernel_follows_an_edit_in_another_file(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)
    for factor in (2, 30):
        (tmp_path / "helper.py").write_text(HELPER.format(factor))
        command = [sys.executable, "-c", "import kernel; print(kernel.run())"]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == 7 * factor
