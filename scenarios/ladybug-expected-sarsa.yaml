title: Expected SARSA on the lecture's trace
course: More methods on the ladybug
world: ladybug
algorithm: expected-sarsa
gamma: 0.5
alpha: 0.1
epsilon: 1/t
ties: [left, right, eat]
episodes:
  - d, left, 1, c, left, 1, b, right, 1, c
notes:
  step 3: No next action is needed. The target weighs all three by the policy.
expect:
  step 3:
    Q(b,right): 187/1800
