"""Pack a class's feedback in the form in which Canvas or Moodle takes it back."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from tflite_edu.classroom.intake import platforms
from tflite_edu.classroom.intake.platforms import Upload
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.reports.feedback_page import Feedback
from tflite_edu.common import files
from tflite_edu.common.words import listed

NAME = "feedback.zip"


class FeedbackZip:
    def __init__(self) -> None:
        self.is_for_a_platform = False
        # By entry, the students of each version of it. A group's members share an entry.
        self._entries: dict[str, dict[bytes | None, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._left_out: dict[str, list[str]] = defaultdict(list)

    def add(self, grade: Grade, feedback: Feedback) -> None:
        submission = grade.submission
        found = [(origin, file) for file in submission.files if (origin := platforms.origin(file))]
        self.is_for_a_platform |= bool(found)
        # Canvas wants a file of the student's latest upload, whichever was graded.
        found.sort(key=lambda pair: (pair[0].attachment, not pair[1].kept_from))
        latest = [pair for pair in found if pair[1].kept_from == found[-1][1].kept_from]
        found = sorted(latest, key=lambda pair: (pair[1].late, pair[1].looks_like_work))
        upload = found[-1][0] if found else None
        if not upload or not upload.id or (upload.platform == "canvas" and not upload.attachment):
            self._left_out["the platform has no place for it"].append(grade.student)
            return
        name = _entry_name(upload)
        is_ready = grade.status != "pending" and not (grade.is_withheld or grade.is_machines_fault)
        shared = replace(feedback, student=submission.group or feedback.student)
        self._entries[name][_in_form(shared, name) if is_ready else None].append(grade.student)

    def packed(self) -> tuple[bytes | None, list[str]]:
        """The zip, unless it would be empty, and what the instructor should know about it."""
        entries, left_out = {}, defaultdict(list, self._left_out)
        for name, versions in self._entries.items():
            students = [student for each in versions.values() for student in each]
            (contents, *others) = versions
            if None in versions:
                left_out["the score is not ready"] += students
            elif others:
                left_out["it would go to the whole group, whose members' feedback differs"] += students
            elif contents:
                entries[name] = contents
        remarks = [f"left out, as {why}: {listed(sorted(names))}" for why, names in sorted(left_out.items())]
        return files.zip_bytes(entries) if entries else None, remarks


def _entry_name(upload: Upload) -> str:
    """Both platforms split the name at its underscores, and Canvas takes the first number for the id."""
    name = re.sub(r'[_<>:"/\\|?*]', " ", upload.name).strip() or "student"
    if upload.platform == "moodle":
        return f"{name}_{upload.id}_assignsubmission_file/feedback.html"
    owner = upload.name if upload.name.startswith("anon_") else f"{_not_a_number(name)}_{upload.id}"
    return f"{owner}_{upload.attachment}_{upload.own_name}"


def _not_a_number(name: str) -> str:
    name = name.replace(" ", "")
    return f"student{name}" if name.isdecimal() else name


def _in_form(feedback: Feedback, name: str) -> bytes:
    """Canvas shows the file under the name of the student's own, so it has to be of that kind."""
    match PurePosixPath(name).suffix.lower():
        case ".ipynb":
            return feedback.as_notebook()
        case ".html" | ".htm":
            return feedback.as_page()
        case ".zip":
            return files.zip_bytes({"feedback.html": feedback.as_page()})
        case ".py":
            lines = feedback.as_text().splitlines()
            return "".join(f"# {line}".rstrip() + "\n" for line in lines).encode("utf-8", "replace")
    return feedback.as_text().encode("utf-8", "replace")
