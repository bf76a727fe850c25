"""What `./run test` relies on to run every test, and to count them."""

import json
import subprocess
import sys


def files_like(root, pattern):
    return {path for path in root.glob(f"tests/**/{pattern}") if "node_modules" not in path.parts}


def test_every_test_is_where_a_stage_finds_it(root, build):
    folders = {root / "tests" / name for name in ("blackbox", "calibration", "install", "slurm")}
    assert {path.parent for path in files_like(root, "test_*.py")} == folders
    web_folders = {root / "tests/web", root / "tests/web/long"}
    assert {path.parent for path in files_like(root, "*.test.js")} == web_folders
    commands = json.loads((build / "compile_commands.json").read_text())
    compiled = {(build / command["file"]).resolve() for command in commands}
    assert files_like(root, "test_*.c") - compiled == set()


def test_each_test_of_a_report_counts_once(root, tmp_path):
    (tmp_path / "report.xml").write_text(
        """<testsuites><testcase/><testsuite>
            <testcase><system-out><![CDATA[<error >]]></system-out></testcase>
            <testcase><failure/><error/></testcase>
            <testcase><skipped/><error/></testcase>
            <testcase><error/></testcase>
            <testcase><skipped/></testcase>
        </testsuite></testsuites>"""
    )
    command = [sys.executable, root / "tests/tools/count_junit.py", tmp_path / "report.xml"]
    assert subprocess.check_output(command, text=True) == "2 3 1\n"
