"""The class report: how the scores fell, what was hard, and what needs the instructor."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from urllib.parse import quote

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.intake.tables import spell
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.reports import pages
from tflite_edu.grading.panel import inline

_MOST_MISCONCEPTIONS = 12


def dumps(assignment: Assignment, grades: Sequence[Grade], notices: Sequence[str]) -> bytes:
    graded = [grade for grade in grades if grade.status == "graded"]
    scores = [grade.score for grade in grades if grade.score is not None]
    counts = Counter(grade.status for grade in grades)
    figures = {"graded": str(len(graded))}
    if scores:
        figures[f"mean, of {spell(assignment.max_score)}"] = spell(round(statistics.mean(scores), 1))
        figures["median"] = spell(round(statistics.median(scores), 1))
    others = {
        "not gradable": counts["error"],
        "missing": counts["missing"],
        "late": sum(g.late for g in grades),
    }
    figures |= {label: str(count) for label, count in others.items() if count}
    tiles = "".join(f"<div><b>{value}</b>{label}</div>" for label, value in figures.items())
    parts = [
        f"<h1>{escape(assignment.title)}</h1>",
        '<p class="quiet">Class report. It names students, so keep it to yourself.</p>',
        f'<div class="figures">{tiles}</div>',
        *(f'<p class="note">{escape(notice)}</p>' for notice in notices),
        _attention(grades),
        _distribution(scores, assignment.max_score),
        _exercises(assignment, graded),
        _misconceptions(assignment, graded),
        _table("Students", ["Student", "Score", "Notes"], map(_student, grades)),
    ]
    return pages.document(f"{assignment.title}: class report", parts)


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    body = "\n".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    head = "".join(f'<th scope="col">{heading}</th>' for heading in header)
    return body and f"<h2>{title}</h2><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _link(grade: Grade) -> str:
    name = escape(grade.student)
    return f'<a href="feedback/{quote(grade.page)}">{name}</a>' if grade.page else name


def _attention(grades: Sequence[Grade]) -> str:
    rows = [
        [_link(grade), escape("; ".join(grade.flags) or f"could not be graded: {grade.reason}")]
        for grade in grades
        if grade.flags or (grade.status == "error" and grade.score is None)
    ]
    return _table("To look at", ["Student", "Why"], rows)


def _distribution(scores: Sequence[float], most: float) -> str:
    if not (scores and most):
        return ""
    counts = Counter(min(int(10 * score / most + 1e-9), 9) for score in scores)
    tallest = max(counts.values())
    bars = "".join(
        f'<div>{counts[tenth] or ""}<i style="height:{9 * counts[tenth] / tallest:.2f}em"></i>'
        f"<span>{tenth * 10}+</span></div>"
        for tenth in range(10)
    )
    caption = '<p class="quiet">Students, by their percentage of the points.</p>'
    return f'<h2>Score distribution</h2>{caption}<div class="histogram">{bars}</div>'


def _exercises(assignment: Assignment, graded: Sequence[Grade]) -> str:
    rows = []
    for exercise in assignment.exercises if graded else ():
        outcomes = Counter(grade.outcomes[exercise.id] for grade in graded)
        passed = outcomes.pop("passed", 0) / len(graded)
        mean = statistics.mean(grade.scores[exercise.id] for grade in graded)
        wrong, blank = outcomes.pop("wrong", 0), outcomes.pop("blank", 0)
        counts = {"wrong": wrong, "unanswered": blank, "did not finish": outcomes.total()}
        rest = " ".join(f"· {count}&nbsp;{label}" for label, count in counts.items() if count)
        cells = [
            f'{inline(exercise.title)}<div class="quiet"><code>{escape(exercise.name)}</code> {rest}</div>',
            f'{passed:.0%}<span class="meter"><i style="width:{passed:.0%}"></i></span>',
            f'<span class="whole">{spell(round(mean, 1))} of {spell(exercise.points)}</span>',
        ]
        rows.append((passed, cells))
    rows.sort(key=lambda row: row[0])
    return _table("Exercises, hardest first", ["Exercise", "Right", "Mean"], (row for _, row in rows))


def _misconceptions(assignment: Assignment, graded: Sequence[Grade]) -> str:
    titles = {exercise.id: exercise.title for exercise in assignment.exercises}
    counts = Counter(found for grade in graded for found in dict.fromkeys(grade.misconceptions))
    rows = [
        [str(count), f"<b>{inline(titles[exercise])}</b><br>{inline(text)}"]
        for (exercise, text), count in counts.most_common(_MOST_MISCONCEPTIONS)
    ]
    return _table("Commonest misconceptions", ["Students", "What they were told"], rows)


def _student(grade: Grade) -> list[str]:
    notes = [grade.reason, "late" * grade.late, *grade.notes]
    return [_link(grade), spell(grade.score) or "–", escape("; ".join(filter(None, notes)))]
