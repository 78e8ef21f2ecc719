title: SARSA with ties broken at random
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
# See both rules at once: rltrace compare sarsa-lecture --vary ties=first,random
about: The lecture's trace again, now with tied actions sharing the greedy probability.
world: ladybug
algorithm: sarsa
gamma: 0.5
alpha: 0.1
epsilon: 1/t
ties: random
episodes:
  - d, left, 1, c, left, 1, b, right, 1, c, left
notes:
  step 2: All three actions tie in b, so each gets 1/3. With ties in order, left got 2/3 for no reason.
  step 3: In c, left has earned its lead, so both tie rules give it 7/9.
expect:
  step 1:
    pi(left|d): 1/3
    pi(right|d): 1/3
    pi(eat|d): 1/3
    pi(left|c): 1/3
    pi(right|c): 1/3
    pi(eat|c): 1/3
    Q(d,left): 0.1
  step 2:
    pi(left|b): 1/3
    pi(right|b): 1/3
    pi(eat|b): 1/3
    Q(c,left): 0.1
  step 3:
    pi(left|c): 7/9
    pi(right|c): 1/9
    pi(eat|c): 1/9
    Q(b,right): 0.105
