about: The windy grid of Sutton and Barto's example 6.5.
grid: |
  . . . . . . . . . .
  . . . . . . . . . .
  . . . . . . . . . .
  S . . . . . . G . .
  . . . . . . . . . .
  . . . . . . . . . .
  . . . . . . . . . .
wind: [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
step_reward: -1
