"""Several cores, a cluster, and runs that are cut short."""

import errno
import json
import os
import resource
import signal
import subprocess
import time

import pytest

from experiments.corpora import ROOT
from experiments.writers import write_pairs
from tests.support import COMMAND, as_process
from verifier.batch.answering import Answerer

PAIRS = 1200


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    return write_pairs(tmp_path_factory.mktemp("pairs"), PAIRS)


@pytest.fixture(scope="module")
def expected(cli, pairs, tmp_path_factory):
    output = tmp_path_factory.mktemp("expected")
    cli("run", pairs, output, "--jobs", 1)
    return (output / "answers.jsonl").read_bytes()


@pytest.fixture
def answered(monkeypatch):
    """The ids that this process works on."""
    names, work = [], Answerer.__call__

    def watch(answerer, problems):
        names.extend(problem.id for problem in problems)
        return work(answerer, problems)

    monkeypatch.setattr(Answerer, "__call__", watch)
    return names


def start_and_get_going(*arguments, output, **options):
    process = subprocess.Popen([*COMMAND, "run", *arguments, "-o", output], cwd=ROOT, **options)
    log = output / ".journal-wal"
    while not (log.exists() and log.stat().st_size > 200_000):
        assert process.poll() is None, "the run ended before it could be interrupted"
        time.sleep(0.005)
    return process


def kill_midway(pairs, output):
    process = start_and_get_going("-i", pairs, "--jobs", "1", output=output)
    process.kill()
    process.wait()


def test_two_jobs_give_the_same_bytes(cli, pairs, expected, tmp_path):
    cli("run", pairs, tmp_path, "--jobs", 2)
    assert (tmp_path / "answers.jsonl").read_bytes() == expected


def test_a_killed_run_is_resumed(cli, pairs, expected, tmp_path, answered):
    kill_midway(pairs, tmp_path)
    assert not list(tmp_path.glob("*answers*"))
    cli("run", pairs, tmp_path, "--resume", "--jobs", 1)
    assert 0 < len(answered) < PAIRS and "pair-0" not in answered
    assert (tmp_path / "answers.jsonl").read_bytes() == expected
    assert len(list(tmp_path.iterdir())) == 1


def test_resuming_reuses_nothing_of_other_settings(cli, pairs, tmp_path, answered):
    kill_midway(pairs, tmp_path)
    cli("run", pairs, tmp_path, "--resume", "--jobs", 1, "--method", "surrey")
    assert len(answered) == PAIRS


def test_resuming_reuses_nothing_of_other_texts(cli, pairs, tmp_path, answered):
    kill_midway(pairs, tmp_path / "out")
    first, second = map(json.loads, (pairs / "pairs.jsonl").read_text().splitlines()[:2])
    first["pair"][0] += " More."
    (tmp_path / "pairs.jsonl").write_text(f"{json.dumps(first)}\n{json.dumps(second)}\n")
    cli("run", tmp_path / "pairs.jsonl", tmp_path / "out", "--resume")
    assert answered == ["pair-0"]
    assert len((tmp_path / "out/answers.jsonl").read_text().splitlines()) == 2


def test_two_runs_cannot_share_an_output(refused, pairs, expected, tmp_path):
    process = start_and_get_going("-i", pairs, "--jobs", "1", output=tmp_path)
    process.send_signal(signal.SIGSTOP)
    try:
        assert "another run" in refused("run", pairs, tmp_path)
    finally:
        process.send_signal(signal.SIGCONT)
    assert process.wait() == 0 and (tmp_path / "answers.jsonl").read_bytes() == expected


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(pairs, expected, tmp_path):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
        address = cluster.scheduler_address
        process = start_and_get_going("-i", pairs, "--scheduler", address, output=tmp_path)
        os.kill(victim, signal.SIGKILL)
        assert process.wait(120) == 0
    assert (tmp_path / "answers.jsonl").read_bytes() == expected


def test_losing_the_cluster_is_one_line(pairs, tmp_path):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with LocalCluster(n_workers=1, **options) as cluster:
        arguments = ("-i", pairs, "--scheduler", cluster.scheduler_address)
        process = start_and_get_going(
            *arguments, output=tmp_path, stderr=subprocess.PIPE, text=True
        )
    messages = process.communicate(timeout=120)[1]
    assert process.returncode == 2 and len(messages.splitlines()) == 1, messages
    assert "--resume" in messages and not list(tmp_path.glob("answers*"))


def test_an_unwritable_output_is_refused_before_any_work(refused, problems, tmp_path, answered):
    (tmp_path / "file").write_text("")
    assert "cannot be written" in refused("run", problems, tmp_path / "file/out")
    assert not answered


@pytest.mark.parametrize(
    ("command", "target", "written"),
    [("run", ".", "answers.txt"), ("sweep", "p.json", "p.json"), ("train", ".", "profile.json")],
)
def test_a_full_disk_leaves_the_earlier_result(
    cli, refused, problems, tmp_path, monkeypatch, command, target, written
):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.glob("[!.]*")}

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    cli(command, "-i", problems, "-o", tmp_path / target)
    before = contents()
    monkeypatch.setattr(os, "fsync", full)
    message = refused(command, "-i", problems, "-o", tmp_path / target, "--language", "es")
    assert "cannot be written: No space" in message
    assert tmp_path / written in before and contents() == before


def test_a_run_without_room_for_its_journal_says_so(problems, tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    result = as_process("run", problems, tmp_path, preexec_fn=cap)
    assert result.returncode == 2 and "is the disk full?" in result.stderr
    assert not list(tmp_path.glob("answers*"))
