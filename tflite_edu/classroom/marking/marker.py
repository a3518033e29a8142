"""Mark one submission: run its cells elsewhere, and judge here what its answers did.

The score comes from runs on the secret inputs. A notebook could copy those into anything that it reports,
even the name of an error, so no text from those runs reaches the student. Feedback comes from a run on
public inputs.
"""

import re
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence

from tflite_edu.classroom.assignment import PUBLIC_SEEDS, Assignment
from tflite_edu.classroom.errors import MachineFault
from tflite_edu.classroom.intake import decoding
from tflite_edu.classroom.marking import english, findings, marks, readings
from tflite_edu.classroom.marking.code import CodeCell, Statement, SubmittedCode
from tflite_edu.classroom.marking.findings import Finding
from tflite_edu.classroom.marking.marks import Mark, MarkedSubmission
from tflite_edu.classroom.marking.readings import Reading, Trouble
from tflite_edu.classroom.running import transcript
from tflite_edu.classroom.running.job import Stop
from tflite_edu.classroom.running.pool import Pool
from tflite_edu.classroom.running.transcript import AnswerTrial, Transcript
from tflite_edu.grading import variants
from tflite_edu.grading.format import Exercise, Predict
from tflite_edu.grading.judge import Judge
from tflite_edu.grading.verdict import Verdict
from tflite_edu.locale import tr

_REACHES = re.compile(
    r"show_solution\s*\(|solution_text|solution\.ipynb|assignment\.json|tflite_edu_exercises|\b_course\b"
    r"|grading\.(catalog|judge)|grading +import +.*\b(catalog|judge)\b|_paths\.EXERCISES|instructor[/\\]"
)
_MAY_BE_THE_MACHINE = {"time", "wait", "memory", "crash"}
_JUDGING = threading.Lock()  # Running a known mistake redirects this process's output.


class Unconfirmed(MachineFault):
    """Points were lost where a step was stopped, which other work on the machine can cause."""


class Marker:
    def __init__(self, assignment: Assignment, pool: Pool) -> None:
        self.pool = pool
        self._secret = {each.name: Judge(each, assignment.seeds(each)) for each in assignment.checked}
        self._public = {each.name: Judge(each, PUBLIC_SEEDS) for each in assignment.checked}

    def mark(self, code: SubmittedCode, is_retry: bool) -> MarkedSubmission:
        """Raises Ungradable and MachineFault. Until `is_retry`, a doubtful loss of points is the latter."""
        if not code.exercises:
            return MarkedSubmission({}, [])
        runs = _SecretRuns(code, self.pool, self._secret)
        lost_points = any(not finding or finding.share < 1 for finding in runs.chosen.values())
        if lost_points and not is_retry and _MAY_BE_THE_MACHINE & set(runs.dropped.values()):
            raise Unconfirmed

        explainer = _Explainer(code, self.pool, self._public, runs)
        marked = MarkedSubmission({}, _reaches(code, runs.reached))
        for step, stop in runs.stops.items():
            statement = code.statements[step].quoted(english.say)
            marked.flags.append(f"{self._flag(statement, stop)}, and was left out")
        for exercise in code.exercises:
            finding, found = runs.chosen[exercise.name], runs.findings[exercise.name]
            mark = marked.marks[exercise.id] = explainer.mark(exercise, finding)
            mark.variant = finding.verdict.variant if finding else ""
            home = _home(code, exercise, finding)
            mark.answer = home.source.text.strip("\n")[:10_000] if home else ""
            for stop in dict.fromkeys(each.trial.stop for each in found if each.trial.stop):
                aside = "" if finding and finding.trial.stop else ", in a trial that does not count"
                marked.flags.append(self._flag(exercise.name, stop) + aside)
            if exercise.name in explainer.without_id:
                marked.flags.append(
                    f"{exercise.name} is answered but scores 0, as it has no usable {variants.VARIABLE}; "
                    "mend that in their file, or override the score"
                )
            elif finding and (doubt := findings.doubt(exercise, finding, found)):
                marked.flags.append(doubt)
            elif mark.share < 1 and exercise.name not in explainer.right_in_public:
                marked.flags += _doubts_of_a_failure(code, exercise, explainer.had_check(exercise))
        return marked

    def _flag(self, subject: str, stop: Stop) -> str:
        return marks.what_happened(subject, stop, self.pool.limits, english.say)


class _SecretRuns:
    """The submission's runs on the secret inputs, under as many readings as its answers need."""

    def __init__(self, code: SubmittedCode, pool: Pool, judges: Mapping[str, Judge]) -> None:
        self._code, self._pool, self._judges = code, pool, judges
        self.findings: dict[str, list[Finding]] = defaultdict(list)
        self.dropped: dict[str, Stop] = {}
        self.stops: dict[str, Stop] = {}  # Of statements, with those that did not end the process.
        self.failed: set[str] = set()  # Statements that raised an error.
        self.reached = ""
        for reading in readings.usual(code):
            self._run(reading, code.exercises, is_usual=True)
        for reading in readings.unusual(code, self._trouble()) if self._unsettled() else []:
            if unsettled := self._unsettled():
                self._run(reading, unsettled, is_usual=False)
        self.chosen = {each.name: findings.best(each, self.findings[each.name]) for each in code.exercises}

    def _unsettled(self) -> list[Exercise]:
        return [
            each for each in self._code.exercises if not findings.is_settled(each, self.findings[each.name])
        ]

    def _trouble(self) -> Trouble:
        stopped = {self._code.statements[step].cell.number for step in self.stops}
        checks = {cell.number for each in self._unsettled() for cell in self._code.passed_checks(each)}
        return Trouble(bool(self.failed), stopped, checks)

    def _run(self, reading: Reading, exercises: Sequence[Exercise], is_usual: bool) -> None:
        tasks = [self._judges[each.name].task for each in exercises]
        run = transcript.run(self._pool, reading.program, tasks, self.dropped)
        self.stops |= {step: stop for step, stop in run.stops.items() if step in self._code.statements}
        self.failed |= run.errors.keys() & self._code.statements.keys()
        self.reached = self.reached or run.reached
        for each in exercises:
            judged: list[tuple[AnswerTrial, Verdict]] = []
            for trial in run.trials[each.name][:50]:
                is_repeat = judged and judged[-1][0].attempt is trial.attempt
                judged.append(
                    (trial, judged[-1][1] if is_repeat else _verdict(self._judges[each.name], trial))
                )
            self.findings[each.name] += findings.of_run(reading, judged, is_usual)


class _Explainer:
    """Turns findings into marks, running the notebook on the public inputs where there is a fault to show."""

    def __init__(
        self, code: SubmittedCode, pool: Pool, judges: Mapping[str, Judge], runs: _SecretRuns
    ) -> None:
        self._code, self._pool, self._judges, self._secret = code, pool, judges, runs
        self._runs: dict[Reading, Transcript] = {}
        self.right_in_public: set[str] = set()
        self.without_id: set[str] = set()

    def mark(self, exercise: Exercise, finding: Finding | None) -> Mark:
        if finding and finding.trial.stop:
            return marks.stopped(tr("It", context="an answer"), finding.trial.stop, self._pool.limits)
        if finding and finding.share == 1:
            if isinstance(exercise, Predict):  # Right values say nothing of any input.
                return marks.prediction(exercise, 1, finding.verdict, [])
            return Mark(1, "passed", tr("Right on every grading input."))
        if not (finding and finding.is_attempted) and (mark := self._unanswered(exercise)):
            return mark
        assert finding is not None
        run = self._public_run(finding.reading)
        trial = next(iter(run.trials[exercise.name][finding.position :]), None)
        public = _verdict(self._judges[exercise.name], trial) if trial and not trial.stop else None
        failures = self._failures(run, _home(self._code, exercise, finding))
        if isinstance(exercise, Predict) and public:
            if exercise.pick and _lacks_id(public, failures):
                self.without_id.add(exercise.name)
                return marks.without_id(public, failures)
            return marks.prediction(exercise, finding.share, public, failures)
        if public and public.passed:
            self.right_in_public.add(exercise.name)
        mark = marks.wrong(exercise, finding.verdict, public, failures, self.had_check(exercise))
        mark.share = finding.share
        return mark

    def had_check(self, exercise: Exercise) -> bool | None:
        return self._code.handed_out.has_check(exercise, self._judges[exercise.name])

    def _unanswered(self, exercise: Exercise) -> Mark | None:
        """Why no answer came to be tried, unless it takes a run to say so."""
        homes = self._code.homes(exercise)
        edited = [cell for cell in homes if not cell.is_starter(exercise)]
        if not edited:
            nothing = tr("Nothing in your file is named `{}`.", exercise.name)
            if self._code.handed_out.lacks(exercise):
                nothing = tr("This exercise was added after your notebook was made.")
            return Mark(0, "blank", tr("Not answered: this is still the starter.") if homes else nothing)
        if error := edited[-1].parsed.syntax_error:
            return marks.syntax_error(*error)
        for step, stop in self._secret.stops.items():
            if (statement := self._code.statements[step]).cell is edited[-1]:
                return marks.stopped(statement.quoted(tr), stop, self._pool.limits)
        in_home = (self._code.statements[step].cell is edited[-1] for step in self._secret.failed)
        if self._secret.findings[exercise.name] and (any(in_home) or not edited[-1].defines(exercise)):
            return None
        return Mark(0, "blank", tr("Not answered."))

    def _public_run(self, reading: Reading) -> Transcript:
        if reading not in self._runs:
            # Only steps that we can name pass from a secret run to this one, and no text of the student's.
            dropped = {
                step: stop for step, stop in self._secret.dropped.items() if step in self._code.statements
            }
            tasks = [
                self._judges[name].task
                for name, each in self._secret.chosen.items()
                if each and each.reading is reading and each.share < 1 and not each.trial.stop
            ]
            self._runs[reading] = transcript.run(self._pool, reading.program, tasks, dropped)
        return self._runs[reading]

    def _failures(self, run: Transcript, home: CodeCell | None) -> list[str]:
        """The cells that the answer needs and that cannot run, then its own errors, then the others."""
        subject = tr("It", context="a statement")
        found = run.errors | {
            step: tr("{}.", marks.what_happened(subject, stop, self._pool.limits, tr))
            for step, stop in run.stops.items()
        }
        statements = self._code.statements
        steps = sorted(
            filter(statements.__contains__, found), key=lambda step: statements[step].cell is not home
        )
        failures = [
            marks.syntax_error_elsewhere(*error, Statement(cell, 1, name).quoted(tr))
            for name, cell in (self._code.broken_helpers(home) if home else {}).items()
            if (error := cell.parsed.syntax_error)
        ]
        failures += [f"{statements[step].quoted(tr)}\n{found[step]}" for step in steps]
        return [each.replace("`", "") for each in failures]


def _lacks_id(verdict: Verdict, failures: Sequence[str]) -> bool:
    if verdict.status == "missing":
        return any(f"name '{variants.VARIABLE}' is not defined" in each for each in failures)
    return verdict.lacks_id


def _verdict(judge: Judge, trial: AnswerTrial) -> Verdict:
    with _JUDGING:
        try:
            return judge.verdict(trial.attempt)
        except MemoryError:
            raise
        except Exception:  # A forged record, or a result that the exercise's `accept` cannot take.
            return Verdict("unreadable", tr("What this answer returned cannot be judged."))


def _home(code: SubmittedCode, exercise: Exercise, finding: Finding | None) -> CodeCell | None:
    """The cell to show as the student's answer."""
    made_by = finding.trial.cell if finding and finding.is_attempted else 0
    tried = [cell for cell in code.cells if cell.number == made_by]
    return next(reversed(tried or code.edited_homes(exercise) or code.homes(exercise)), None)


def _doubts_of_a_failure(code: SubmittedCode, exercise: Exercise, had_check: bool | None) -> list[str]:
    if code.handed_out.lacks(exercise):
        return [f"{exercise.name} was not in their notebook"]
    if had_check is False and isinstance(exercise, Predict):
        return [f"{exercise.name} had other questions in their notebook"]
    if code.passed_checks(exercise) and had_check is False:
        return [f"{exercise.name} passed the check in their notebook, but fails the corrected exercise"]
    if code.passed_checks(exercise):
        return [
            f"{exercise.name} fails here, but its saved check says Correct; it may need a cell that was "
            "changed or deleted since, or a file or package that is not here"
        ]
    homes = [cell for cell in code.edited_homes(exercise) if cell.source.is_code and not cell.source.line]
    if len(homes) > 1 and all(cell.source.count is None for cell in homes):
        numbers = ", ".join(str(cell.number) for cell in homes[:5])
        return [
            f"{exercise.name} is defined in cells {numbers}, none has an execution count, and the last counts"
        ]
    return []


def _reaches(code: SubmittedCode, opened: str) -> list[str]:
    written = _REACHES.search(re.sub(r"(?m)^[ \t]*#.*", "", code.text))
    found = [f"its code has {written[0][:60]!r}"] if written else []
    found += [f"it tried to read {opened}"] if opened else []
    return [f"reaches for the solutions: {decoding.printable(each)}" for each in found]
