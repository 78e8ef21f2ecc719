title: Monte Carlo control on the ladybug world
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
world: ladybug
algorithm: mc-control
gamma: 0.5
epsilon: 1/k
ties: eat < right < left
episodes:
  - d, right, 1, e, right, 1, b, eat, 0, END
notes:
  start: The lecture's pseudocode counts first visits to a state, N(s). Its tables count pairs, as we do.
  step 3: Later slides write this ending as "b, eat, T", without the reward of 0.
  episode 1: Nothing is learned until the episode ends. Then each pair gets the return that followed it.
expect:
  step 1:
    epsilon: 1
    pi(left|d): 1/3
    pi(right|d): 1/3
    pi(eat|d): 1/3
  step 2:
    pi(left|e): 1/3
    pi(right|e): 1/3
    pi(eat|e): 1/3
  step 3:
    pi(left|b): 1/3
    pi(right|b): 1/3
    pi(eat|b): 1/3
  episode 1:
    return: 1.5
    G: {b: [0, 0, 0], c: [0, 0, 0], d: [0, 1.5, 0], e: [0, 1, 0]}
    N: {b: [0, 0, 1], c: [0, 0, 0], d: [0, 1, 0], e: [0, 1, 0]}
    Q: {b: [0, 0, 0], c: [0, 0, 0], d: [0, 1.5, 0], e: [0, 1, 0]}
    greedy: {b: left, c: left, d: right, e: right}
    epsilon: 0.5
