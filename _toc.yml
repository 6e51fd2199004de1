format: jb-book
root: index
chapters:
  - file: chapters/globe
  - file: chapters/bakery
  - file: chapters/field_guide
  - file: chapters/globe_exercises
  - file: chapters/bakery_exercises
  - file: chapters/glossary
  - file: chapters/instructors
