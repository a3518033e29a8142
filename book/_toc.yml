format: jb-book
root: index
options:
  numbered: 1
chapters:
  - file: constants-and-dtypes
  - file: variables
  - file: devices
  - file: graphs-and-names
  - file: placeholders-and-sessions
  - file: static-and-dynamic-shape
  - file: fixed-and-random-tensors
  - file: slicing-and-joining
  - file: arithmetic-and-broadcasting
  - file: clipping
  - file: gradients
  - file: tf-function
  - file: training-a-model
  - file: inside-the-engine
  - file: names
  - file: reference
    sections:
      - glob: reference/* # A workspace leaves these out, since it has help().
