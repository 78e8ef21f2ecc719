# An rltrace scenario. Replay it with 'rltrace run', and guard it with 'rltrace check'.
title: My first trace

world:
  states: [home, road]
  terminal: [END]            # worth 0, and ends the episode
  actions: [walk, rest]
  # Transitions are needed only to draw outcomes and to plan: s, a, r, s' and perhaps p.
  # start: home
  # transitions:
  #   - home, walk, -1, road
  #   - home, rest, 0, home
  #   - road, walk, 10, END
  #   - road, rest, 0, road

algorithm: sarsa             # or q-learning, mc-control, td0, value-iteration, ...
gamma: 0.9
alpha: 0.5                   # or a schedule over t (step), k (episode) and n (visits): 1/n
epsilon: 0.1
ties: first                  # or random, or all actions ranked: [rest, walk]
init: 0

episodes:                    # s, a, r, s', a', r', ...; a ? draws one item, and ... the rest
  - home, walk, -1, road, walk, 10, END
  - home, walk, -1, road, rest
# sample: {episodes: 20}     # drawn after the forced ones

expect:                      # numbers are exact; ~0.33 is a rounded one
  step 2:
    Q(road,walk): 5
  end:
    Q(home,walk): -0.75
