title: A and B by Monte Carlo
course: Sutton and Barto
source: Sutton and Barto, Reinforcement Learning, example 6.4
world: {states: [A, B]}
algorithm: mc-evaluation
gamma: 1
episodes:
  - A, 0, B, 0
  - {episode: "B, 1", times: 6}
  - B, 0
notes:
  end: The one return seen from A is 0, so that is its value. Batch TD disagrees; see a-and-b-td.
expect:
  end:
    V(A): 0
    V(B): 3/4
