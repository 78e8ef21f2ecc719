title: Q-learning on the ladybug world
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
about: The lecture gives the rule and no trace, so this is its SARSA trace with two more steps.
world: ladybug
algorithm: q-learning
gamma: 0.5
alpha: 0.1
epsilon: 1/t
ties: [left, right, eat]
digits: 5
episodes:
  - d, left, 1, c, left, 1, b, right, 1, c, left, 1, b, eat, 0, END
notes:
  step 3: So far this equals SARSA, because each next action had the largest value in its state.
  step 4: >
    The agent is about to eat in b, and SARSA would use that action's 0 and get 0.19. Q-learning uses
    the best value in b. That 0.19525 looks like the SARSA slide's 0.195 is a coincidence.
expect:
  step 1:
    Q(d,left): 0.1
  step 2:
    Q(c,left): 0.1
  step 3:
    Q(b,right): 0.105
  step 4:
    Q(c,left): 0.19525
  step 5:
    Q(b,eat): 0
