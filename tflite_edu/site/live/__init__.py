"""The live book: cells, explorers and exercises that run in the reader's browser. Internal.

runtime    fetches Pyodide, NumPy and the editor, once
archive    packs the engine, the checker and the explorers
assets     copies the scripts and the runtime into a site
extension  adds all that to a Sphinx build, with a description of each page
static/    the page's scripts, and the worker in which Python runs
shell      runs cells inside that worker
"""

READ_ONLY_VARIABLE = "TFLITE_EDU_READ_ONLY"
