about: Each step goes left or right with equal chance. Only leaving on the right pays, and it pays 1.
states: [A, B, C, D, E]
actions: []
start: C
transitions:
  - A, 0, END, 1/2
  - A, 0, B, 1/2
  - B, 0, A, 1/2
  - B, 0, C, 1/2
  - C, 0, B, 1/2
  - C, 0, D, 1/2
  - D, 0, C, 1/2
  - D, 0, E, 1/2
  - E, 0, D, 1/2
  - E, 1, END, 1/2
