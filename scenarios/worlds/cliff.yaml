about: The cliff of Sutton and Barto's example 6.6.
grid: |
  . . . . . . . . . . . .
  . . . . . . . . . . . .
  . . . . . . . . . . . .
  S C C C C C C C C C C G
step_reward: -1
cliff_reward: -100
