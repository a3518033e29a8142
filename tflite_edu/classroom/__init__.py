"""Hand out assignments and grade a class. Internal: the public face is the commands, such as `assign`.

assignment/ the instructor's stored record, and how its exercises read in each language
assigning/  chooses exercises, and writes the notebooks and the exports
intake/     reads what people hand in, and tells whose it is: submissions, rosters, overrides and dates
running/    runs a student's cells in another process
byhand/     the marking page, and the marks that people give in it
marking/    chooses the file and how to run it, judges what came back, and works the score out
reports/    writes the sheets, the feedback and the class report
history/    keeps what one run must not lose of an earlier one, and says what has changed
batch       takes a class from `gathering` through marking to `publishing`, with its `options`
autograder  does so for one student on Gradescope
term/       adds several assignments up
"""
