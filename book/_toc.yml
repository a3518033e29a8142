format: jb-book
root: index
options:
  numbered: 1
chapters:
  - file: constants-and-dtypes
  - file: static-and-dynamic-shape
  - file: arithmetic-and-broadcasting
  - file: clipping
