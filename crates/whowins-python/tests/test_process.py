"""Signals, threads, and the command."""

import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import whowins

ENDLESS = "state n; move n - 1 for k in 1..10**30 if k * k % 7 == 3"
COMMAND = str(Path(sys.executable).with_name("whowins"))


def test_other_threads_run_meanwhile_and_ctrl_c_ends_the_work():
    game = whowins.Game(ENDLESS)
    # The timer can fire only if the GIL is free.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        game.solve(1, timeout=600)
    assert whowins.Game.load("nim").solve(1).outcome == "win"


def test_ctrl_c_ends_a_solution_that_hangs():
    def hang(text):
        signal.raise_signal(signal.SIGINT)
        while True:
            pass

    with pytest.raises(KeyboardInterrupt):
        whowins.Game.load("box").check(hang)


def test_the_command_is_installed_and_can_start_itself(tmp_path):
    def run(*arguments):
        return subprocess.run([COMMAND, "--lang", "en", *arguments], cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "signal.py").write_text("open('imported', 'w')")
    assert "loses" in run("solve", "box", "2^70-1").stdout
    assert run("solve", "bxo", "1").returncode == 2
    checked = run("check", "take:1,2", "--runs", "3", "--", COMMAND, "judge", "take:1,3")
    assert checked.returncode == 1 and "Wrong answer" in checked.stdout
    assert not (tmp_path / "imported").exists()


def test_ctrl_c_ends_the_server():
    with subprocess.Popen([COMMAND, "serve", "--port", "0", "--no-open"], stdout=subprocess.PIPE) as server:
        assert b"127.0.0.1" in server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(timeout=60) == -signal.SIGINT
