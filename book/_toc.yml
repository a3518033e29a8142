format: jb-book
root: index
parts:
  - caption: Part 1. Values
    numbered: 1
    chapters:
      - file: constants-and-dtypes
      - file: variables
      - file: devices
  - caption: Part 2. Graphs and shapes
    numbered: 1
    chapters:
      - file: graphs-and-names
      - file: placeholders-and-sessions
      - file: static-and-dynamic-shape
      - file: fixed-and-random-tensors
      - file: slicing-and-joining
  - caption: Part 3. Mathematics
    numbered: 1
    chapters:
      - file: arithmetic-and-broadcasting
      - file: elementary-and-special-functions
      - file: reductions-and-scans
      - file: matrices
      - file: solvers-and-decompositions
      - file: complex-numbers-and-fft
      - file: segments
      - file: indexing-and-sequences
  - caption: Part 4. A case study
    numbered: 1
    chapters:
      - file: clipping
  - caption: Part 5. Learning
    numbered: 1
    chapters:
      - file: gradients
      - file: tf-function
      - file: training-a-model
      - file: inside-the-engine
  - caption: Practise and explore
    chapters:
      - file: practice
      - file: playground
      - file: pictures
      - file: explorers
  - caption: Look it up
    chapters:
      - file: reference
        sections:
          - glob: reference/* # A workspace leaves these out, since it has help().
      - file: names
      - file: articles
      - file: glossary
