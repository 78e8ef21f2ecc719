title: SARSA on the ladybug world
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
world: ladybug
algorithm: sarsa
gamma: 0.5
alpha: 0.1
epsilon: 1/t
ties: [left, right, eat]
episodes:
  - d, left, 1, c, left, 1, b, right, 1, c, left
notes:
  start: >
    The lecture's pseudocode draws the next action from π in the state just left. It must be drawn
    in the state just reached, as the example does.
  step 2: >
    Nothing has been learned about b, yet left gets 2/3 there: the tie order alone favours it.
    The slide says c for b, and labels this policy π₁ for π₂.
  step 3: >
    A step updates the pair that was just taken, (b,right); the next pair only lends its value.
    The slide's header has t = 1 and ε = 1 here, but its 7/9 comes from ε = 1/3.
expect:
  step 1:
    epsilon: 1
    alpha: 0.1
    pi(left|d): 1/3
    pi(right|d): 1/3
    pi(eat|d): 1/3
    pi(left|c): 1/3
    pi(right|c): 1/3
    pi(eat|c): 1/3
    Q: {b: [0, 0, 0], c: [0, 0, 0], d: [0.1, 0, 0], e: [0, 0, 0]}
  step 2:
    epsilon: 0.5
    pi(left|b): 2/3
    pi(right|b): 1/6
    pi(eat|b): 1/6
    Q: {b: [0, 0, 0], c: [0.1, 0, 0], d: [0.1, 0, 0], e: [0, 0, 0]}
  step 3:
    epsilon: 1/3
    pi(left|c): 7/9
    pi(right|c): 1/9
    pi(eat|c): 1/9
    Q: {b: [0, 0.105, 0], c: [0.1, 0, 0], d: [0.1, 0, 0], e: [0, 0, 0]}
errata:
  step 3:
    Q(c,left): 0.195
    Q(b,right): 0
