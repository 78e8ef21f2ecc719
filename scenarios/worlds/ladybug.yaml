about: >
  The ladybug walks a ring b–c–d–e. Assumed, as the slides do not show it: moves never fail,
  right in c leads to d, and eating pays 0 in c and 10 in e. The ring pays for ever, so drawn
  episodes need max_steps.
states: [b, c, d, e]
terminal: [END]
actions: [left, right, eat]
start: d
transitions:
  - b, left, 1, e
  - b, right, 1, c
  - b, eat, 0, END
  - c, left, 1, b
  - c, right, 1, d     # assumed
  - c, eat, 0, END     # assumed
  - d, left, 1, c
  - d, right, 1, e
  - d, eat, 0, END
  - e, left, 1, d
  - e, right, 1, b
  - e, eat, 10, END    # assumed: the slide's optimal policy needs more than 2
