"""The course as a learner holds it. Internal.

toc        the book's pages, in order
notebooks  turns those pages into notebooks, which `ipynb` writes
workspace  keeps a learner's copy of them up to date
progress   remembers which exercises are solved
lab        opens a workspace in JupyterLab, whose kernel loads `kernel`
"""
