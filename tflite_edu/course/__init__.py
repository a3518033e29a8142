"""The course as a learner holds it. Internal.

toc              the book's pages, in order
notebooks        turns those pages into notebooks, with `plain_markdown`, `install_cell` and `ipynb`
wheel            the package, as a file for such a notebook to install
workspace        keeps a learner's copy of them up to date
current_edition  finds the instructor's edition that a workspace carries, or that is being built
progress         remembers which exercises are solved
practice_log     remembers the answers to drills and predictions, from which `mastery` is worked out
predictions      finds a chapter's predictions, for its page and its notebook
lab              opens a workspace in JupyterLab, whose kernel loads `kernel`
travel           carries `work` out of a workspace and into one
edited_notebook  finds and adds the edits in one notebook, by `cell_ids`, or by `first_edition` in an old one
merging          merges a student's notebook with the instructor's newer one, for git
"""
