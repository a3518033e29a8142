"""The live book: cells, explorers and exercises that run in the reader's browser. Internal.

runtime    fetches Pyodide, NumPy and the editor, once
extension  adds them to a Sphinx build, with the engine and a description of each page
static/    the page's scripts, and the worker in which Python runs
shell      runs cells inside that worker
"""

READ_ONLY_VARIABLE = "TFLITE_EDU_READ_ONLY"
