"""n-step TD: n rewards, and then the estimate (Sutton and Barto, section 7.1)."""

from rltrace.methods.agent import Agent
from rltrace.methods.families import N_STEP_CONVENTION, updates_left_undone
from rltrace.methods.keys import ALPHA, GAMMA, N_STEPS
from rltrace.model.method import Method, Task
from rltrace.stores.storage import State, Value, Values
from rltrace.stores.tables import STATE_VALUES
from rltrace.stores.trajectory import TRAJECTORY, Trajectory


def n_step_td(agent: Agent, V: Values, episode: Trajectory, γ: Value, n: int) -> None:
    while agent.next_episode():
        episode.clear()
        s = agent.start()
        while agent.goes_on(s):
            r, s2 = agent.take(s, agent.follow_policy(s))
            episode.add(s, r)
            if episode.length() >= n:
                update(agent, V, episode, episode.length() - n, γ, s2)
            s = s2
        if not agent.is_cut_short():
            for t in range(max(0, episode.length() - n + 1), episode.length()):
                update(agent, V, episode, t, γ, s)


def update(agent: Agent, V: Values, episode: Trajectory, t: int, γ: Value, latest: State) -> None:
    s, steps = episode.cell(t), episode.length() - t
    α = agent.step_size(V, s)
    V[s] += α * (episode.discounted_rewards(t, γ) + γ**steps * V[latest] - V[s])


METHOD = Method(
    name="n-step-td",
    title="n-step TD",
    run=n_step_td,
    task=Task.PREDICTION,
    stores=(STATE_VALUES, TRAJECTORY),
    required=(GAMMA, ALPHA, N_STEPS),
    convention=N_STEP_CONVENTION,
    remarks=updates_left_undone,
)
