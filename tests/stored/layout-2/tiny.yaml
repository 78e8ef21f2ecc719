world: {transitions: ['A, x, 2e-10, END']}
algorithm: value-iteration
gamma: 1
digits: 10
