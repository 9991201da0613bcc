"""Runs `parse`, `featurize` or `label`: into one stream, or into a folder of outputs."""

import shutil
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from figtool import progress
from figtool.cli import messages
from figtool.cli.inputs import reading, refuse_inputs_as_outputs, skips
from figtool.errors import FigtoolError, UsageError
from figtool.streams import open_output

if TYPE_CHECKING:
    from figtool.pipeline.batch import BatchRun, Job, Task


def run_filter(
    job: "Job",
    files: list[str] | None,
    output: str | None,
    output_dir: str | None,
    resume: bool,
    scheduler: str | None,
    on_error: str | None,
    rejects: str | None,
    jobs: int | None,
) -> None:
    if output_dir:
        from figtool.pipeline.batch import BatchRun, plan_tasks

        if output:
            raise UsageError("-o and --output-dir exclude each other; give one")
        tasks = plan_tasks(files or ["-"], output_dir)
        outputs = [task.output for task in tasks]
        refuse_inputs_as_outputs([task.source for task in tasks], rejects, *outputs)
        _run_batch(BatchRun(job, skips(on_error, rejects), resume, jobs), tasks, scheduler, rejects)
        return
    if resume or scheduler:
        raise UsageError("--resume and --scheduler work file by file; add --output-dir DIR")
    with reading(files, output, on_error, rejects) as reader, open_output(output) as stream:
        for data in job.run(reader, jobs):
            stream.write(data)
            stream.flush()


def _run_batch(
    run: "BatchRun", tasks: list["Task"], scheduler: str | None, rejects: str | None
) -> None:
    failed = up_to_date = 0
    with ExitStack() as stack:
        kept = stack.enter_context(open_output(rejects)) if rejects and run.skip else None
        outcomes = stack.enter_context(closing(run.outcomes(tasks, scheduler)))
        for outcome, task in zip(progress.track(outcomes, "Files", len(tasks)), tasks, strict=True):
            for note in outcome.notes:
                progress.note(note if task.source in note else f"{task.source}: {note}")
            up_to_date += outcome.up_to_date
            if outcome.error:
                failed += 1
                messages.say(outcome.error)
            elif kept:
                with open(task.rejects, "rb") as lines:
                    shutil.copyfileobj(lines, kept)
    if up_to_date:
        progress.note(f"{up_to_date:,} of {len(tasks):,} outputs were up to date")
    if failed:
        raise FigtoolError(f"{failed:,} of {len(tasks):,} files failed; mend them and add --resume")
