title: Softmax exploration on the ladybug
course: More methods on the ladybug
about: ε-greedy treats all worse actions alike. Softmax tries an action more often the better it looks.
world: ladybug
algorithm: sarsa
gamma: 0.5
alpha: 0.5
temperature: 2/k
init:
  Q: {d: [0, 2, 1], e: [0, 0, 4]}
episodes:
  - {episode: "d, right, 1, e, eat, 10, END", times: 2}
notes:
  step 3: A lower temperature leaves less to the worse actions.
expect:
  step 1:
    pi(right|d): ~0.5065
    pi(eat|e): ~0.7870
    Q(d,right): 2.5
  step 3:
    temperature: 1
    pi(right|d): ~0.7662
    Q(d,right): 3.5
