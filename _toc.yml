format: jb-book
root: book/intro
parts:
  - caption: Chapters
    chapters:
      - file: book/first_network
      - file: book/playground
      - file: book/01_init_adam_decay
      - file: book/02_dropout
      - file: book/03_cnn
      - file: book/going_further
  - caption: Your own project
    chapters:
      - file: book/using_your_network
      - file: book/your_own_data
      - file: book/adapting
      - file: book/debugging
  - caption: Appendices
    chapters:
      - file: book/running
      - file: book/tf1_to_keras
      - file: book/helpers
      - file: book/glossary
      - file: book/sources
