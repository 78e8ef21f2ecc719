title: SARSA from an optimistic start
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
about: The lecture suggests starting every cell at 5 and shows no trace. This one is ours.
world: ladybug
algorithm: sarsa
gamma: 0.5
alpha: 0.1
epsilon: 1/t
ties: [left, right, eat]
init: 5
episodes:
  - d, left, 1, c, eat, 0, END
notes:
  step 1: A reward of 1 is a let-down beside 5, so the untried action right is now greedy in d.
  step 2: END is worth 0, not 5. Whatever is tried loses value, which sends the agent to the rest.
expect:
  start:
    Q: {b: [5, 5, 5], c: [5, 5, 5], d: [5, 5, 5], e: [5, 5, 5]}
  step 1:
    Q(d,left): 4.85
    greedy(d): right
  step 2:
    Q(c,eat): 4.5
