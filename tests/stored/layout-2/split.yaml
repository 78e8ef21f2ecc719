world: {start: a state with a name that is very long, transitions: ['a state with a name that is very long, x, 1, a state with a name that is very long, 1/2', 'a state with a name that is very long, x, 2, END, 1/2']}
algorithm: batch-td
sample: {episodes: 5}
gamma: 0.9
