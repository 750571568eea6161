from django.core.management import CommandError
from rich.console import Console
from rich.progress import Progress

from worker.jobs.runner import run_job
from worker.models import Job, JobState, Stage


def run_here(job: Job) -> Job:
    """Run a draft job in this process, with a progress bar, or a line per stage where there is no terminal."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1)

        def show(stage: Stage, progress: float) -> None:
            if not console.is_terminal and str(stage.label) != bar.tasks[0].description:
                console.print(f"{stage.label} ({progress:.0%})")
            bar.update(task, description=str(stage.label), completed=progress)

        run_job(job.pk, state=JobState.DRAFT, listener=show)
    job.refresh_from_db()
    if job.state != JobState.SUCCEEDED:
        raise CommandError(job.error or f"{job.get_state_display()}.")
    return job
