"""Hand out an assignment and grade a class. Internal: the public face is `tflite-edu assign` and `grade`.

assignment  the instructor's stored record, which both commands use
assigning/  chooses exercises, and writes the notebooks and the exports
intake/     reads what people hand in: submissions, rosters and overrides
running/    runs a student's code in another process
marking/    judges what came back, and remembers the marks
reports/    writes the sheets, the feedback and the class report
batch       takes a class through the last four; `autograder` does so for one student on Gradescope
"""
