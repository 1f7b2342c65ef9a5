import threading

from regiondisc.errors import InputError, notify
from regiondisc.ui.jobs import Job


def ended(job):
    while job.running:
        threading.Event().wait(0.005)
    return job


def test_a_job_gives_its_value_and_its_notices():
    job = ended(Job(lambda _: notify("assumed") or 7))
    assert (job.value, job.notices, job.error, job.cancelled) == (7, ["assumed"], None, False)


def test_cancel_stops_the_work_and_keeps_what_was_published():
    def work(job):
        job.publish("part")
        while True:
            job.progress(0.5)

    job = Job(work)
    assert job.wait(30)
    job.cancel()
    assert ended(job).cancelled and job.value == "part" and job.error is None


def test_cancelling_a_finished_job_changes_nothing():
    job = ended(Job(lambda _: 7))
    job.cancel()
    assert not job.cancelled


def test_an_error_is_kept_for_the_page():
    def work(_):
        raise InputError("No such column.")

    assert str(ended(Job(work)).error) == "No such column."
