"""Keeping and offering recent jobs, off the thread that draws."""

from pathlib import Path

from ...core.jobs.job import Job
from .session import Session


def remember(session: Session, job: Job) -> None:
    def write(_: object) -> None:
        from ...core.saving import recent

        recent.remember(job)

    session.runner.aside(write)


def remember_or_offer(session: Session) -> None:
    """For the first run. The Perl workflow is what plain `clustty` opens, as after a dropped connection."""

    def latest(_: object) -> str:
        from ...core.saving import recent

        return next((Path(each.job.source).name for each in recent.recent_jobs()), "")

    def offer(source: str) -> None:
        if source:
            session.listener.tell(f"Press o to run a recent job again, such as the one on {source}.")

    if not session.state.is_legacy:
        remember(session, session.state.run.job)
    elif session.state.overlay is None:
        session.runner.aside(latest, offer)
