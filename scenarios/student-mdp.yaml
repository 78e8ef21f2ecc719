title: The student MDP
course: David Silver's UCL course
source: David Silver's UCL course, lecture 2
world:
  states: [FB, C1, C2, C3]
  start: C1
  positions: {FB: [0, 1], C1: [0, 0], C2: [1.3, 1], C3: [2.6, 0], END: [2.6, 1]}
  transitions:
    - FB, facebook, -1, FB
    - FB, quit, 0, C1
    - C1, facebook, -1, FB
    - C1, study, -2, C2
    - C2, sleep, 0, END
    - C2, study, -2, C3
    - C3, study, 10, END
    - C3, pub, 1, C1, 0.2
    - C3, pub, 1, C2, 0.4
    - C3, pub, 1, C3, 0.4
algorithm: value-iteration
gamma: 1
notes:
  end: The slip does not change the policy, as studying is worth 10 either way.
expect:
  end:
    V: 6, 6, 8, 10
    Q:
      FB: {facebook: 5, quit: 6}
      C1: {facebook: 5, study: 6}
      C2: {sleep: 0, study: 8}
      C3: {study: 10, pub: 9.4}
errata:
  end:
    Q(C3,pub): 8.4
