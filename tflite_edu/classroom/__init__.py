"""Hand out an assignment and grade a class. Internal: the public face is `tflite-edu assign` and `grade`.

assignment  the instructor's stored record, which both commands use
assigning/  chooses exercises, and writes the notebooks and the exports
intake/     reads what people hand in, and tells whose it is: submissions, rosters and overrides
running/    runs a student's cells in another process
marking/    chooses the file and how to run it, judges what came back, and remembers the marks
reports/    writes the sheets, the feedback and the class report
history/    keeps what one run must not lose of an earlier one
batch       takes a class through the last five, with its `options`
autograder  does so for one student on Gradescope
"""
