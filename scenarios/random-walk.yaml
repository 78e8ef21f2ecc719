title: TD(0) on the random walk
course: Sutton and Barto
source: Sutton and Barto, Reinforcement Learning, example 6.2
# To see the true values: rltrace analyze random-walk
about: The true values are 1/6 to 5/6.
world: random-walk
algorithm: td0
gamma: 1
alpha: 0.1
init: 0.5
episodes:
  - C, 0, B, 0, A, 0, END
notes:
  step 3: Only the last step changes anything, because only there do two values differ.
expect:
  episode 1:
    V: 0.45, 0.5, 0.5, 0.5, 0.5
