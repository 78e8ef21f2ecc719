about: >
  The blackboard gives only the arms' means, 0.25 and 0.30. Assumed: a1 pays 1 with probability
  0.25, a2 pays 0.4 with probability 0.75, and otherwise each pays 0.
states: [s]
actions: [a1, a2]
transitions:
  - s, a1, 1, 0.25
  - s, a1, 0, 0.75
  - s, a2, 0.4, 0.75
  - s, a2, 0, 0.25
