title: Q-learning has learned the cliff's edge
course: Sutton and Barto
source: Sutton and Barto, Reinforcement Learning, example 6.6
about: >
  After 500 episodes the greedy path runs along the edge, which is the shortest way. An agent that
  still explores falls off it now and then.
# SARSA learns a safer path: rltrace run cliff-learned --set algorithm=sarsa --set alpha=0.1 --detail summary
world: cliff
algorithm: q-learning
gamma: 1
alpha: 0.5
epsilon: 0.1
digits: 1
sample: {episodes: 500}
expect:
  end:
    ~V((3,0)): -13.0
    greedy((3,0)): up
    greedy((2,0)): right
    greedy((2,11)): down
