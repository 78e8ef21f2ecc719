title: A trace on which SARSA and Q-learning differ
course: SMU lecture 3
# See them side by side: rltrace compare sarsa-vs-q-learning --vary algorithm=sarsa,q-learning
about: On this trace the two methods agree until the agent explores, at step 4.
world: ladybug
algorithm: sarsa
gamma: 0.5
alpha: 0.1
epsilon: 1/t
ties: [left, right, eat]
digits: 5
episodes:
  - d, left, 1, c, left, 1, b, right, 1, c, left, 1, b, eat, 0, END
notes:
  step 4: The next action, eat, explores. SARSA learns from its 0; Q-learning would take right's 0.105.
expect:
  step 3:
    Q(b,right): 0.105
  step 4:
    Q(c,left): 0.19
