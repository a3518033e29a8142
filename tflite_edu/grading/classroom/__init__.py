"""Hand out an assignment and grade a class. Notebooks import the two names here; the rest is internal.

assign   assignment -> handout (with selfcheck's stored cases), gradescope, nbgrader_source
grade    intake finds the files, cells reads one, and program picks the code that each answer needs
         pool runs that code in a sandbox (forkserver, child), and marking judges what comes back
         batch does so for a class, and writes gradesheet, pages, report and gradebook
"""

from tflite_edu.grading.classroom.selfcheck import hidden_test, self_checks

__all__ = ["hidden_test", "self_checks"]
