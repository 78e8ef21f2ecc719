"""n-step SARSA: n rewards, and then the estimate (Sutton and Barto, section 7.2)."""

from rltrace.methods.agent import Agent
from rltrace.methods.families import N_STEP_CONVENTION, updates_left_undone
from rltrace.methods.keys import ALPHA, GAMMA, N_STEPS
from rltrace.model.method import Method, Task
from rltrace.stores.storage import Value, Values, Where
from rltrace.stores.tables import ACTION_VALUES
from rltrace.stores.trajectory import TRAJECTORY, Trajectory


def n_step_sarsa(agent: Agent, Q: Values, episode: Trajectory, γ: Value, n: int) -> None:
    while agent.next_episode():
        episode.clear()
        s = agent.start()
        a = agent.choose(Q, s)
        while agent.goes_on(s):
            r, s2 = agent.take(s, a)
            a2 = agent.choose(Q, s2)
            episode.add((s, a), r)
            if episode.length() >= n:
                update(agent, Q, episode, episode.length() - n, γ, (s2, a2))
            s, a = s2, a2
        if not agent.is_cut_short():
            for t in range(max(0, episode.length() - n + 1), episode.length()):
                update(agent, Q, episode, t, γ, (s, a))


def update(agent: Agent, Q: Values, episode: Trajectory, t: int, γ: Value, latest: Where) -> None:
    pair, steps = episode.cell(t), episode.length() - t
    α = agent.step_size(Q, pair)
    Q[pair] += α * (episode.discounted_rewards(t, γ) + γ**steps * Q[latest] - Q[pair])


METHOD = Method(
    name="n-step-sarsa",
    title="n-step SARSA",
    run=n_step_sarsa,
    task=Task.CONTROL,
    stores=(ACTION_VALUES, TRAJECTORY),
    required=(GAMMA, ALPHA, N_STEPS),
    convention=N_STEP_CONVENTION,
    chooses_ahead=True,
    remarks=updates_left_undone,
)
