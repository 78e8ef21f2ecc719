"""The loops that a course would write with Gymnasium and NumPy. Each does one run, and counts its steps."""

import numpy as np

ALPHA, EPSILON, LAMBDA, N, PLANNING, TEMPERATURE = 0.5, 0.1, 0.5, 4, 5, 1.0


def features_of(s, a):
    """For the cliff: the action, and for each action the row and the column."""
    return [round(x * (a == b), 3) for b in range(4) for x in (0.5, s // 12 / 6, s % 12 / 22)]


FEATURES = np.array([[features_of(s, a) for a in range(4)] for s in range(48)])


class Course:
    def __init__(self, env, gamma, seed):
        self.env, self.gamma, self.rng, self.steps = env, gamma, np.random.default_rng(seed), 0
        self.actions = env.action_space.n
        self.Q, self.V = np.zeros((env.observation_space.n, self.actions)), np.zeros(env.observation_space.n)
        self.Q2, self.counts = self.Q.copy(), self.Q.copy()
        self.model, self.w = {}, np.zeros(len(features_of(0, 0)))
        env.reset(seed=seed)

    def choose(self, row):
        return int(self.rng.integers(self.actions) if self.rng.random() < EPSILON else np.argmax(row))

    def episode(self, policy):
        """Yields s, a, r, s′ and whether s′ is terminal."""
        (s, _), is_over = self.env.reset(), False
        while not is_over:
            a = policy(s)
            s2, r, ended, cut, _ = self.env.step(a)
            self.steps += 1
            yield s, a, r, s2, ended
            s, is_over = s2, ended or cut

    def random_episode(self):
        return self.episode(lambda _: int(self.rng.integers(self.actions)))

    def episode_choosing_ahead(self):
        (s, _), is_over = self.env.reset(), False
        a = self.choose(self.Q[s])
        while not is_over:
            s2, r, ended, cut, _ = self.env.step(a)
            a2 = self.choose(self.Q[s2])
            self.steps += 1
            yield (s, a), r, (s2, a2)
            s, a, is_over = s2, a2, ended or cut

    def sarsa(self):
        Q = self.Q
        for cell, r, following in self.episode_choosing_ahead():
            Q[cell] += ALPHA * (r + self.gamma * Q[following] - Q[cell])

    def q_learning(self):
        Q = self.Q
        for s, a, r, s2, ended in self.episode(lambda s: self.choose(Q[s])):
            Q[s, a] += ALPHA * (r + self.gamma * np.max(Q[s2]) * (not ended) - Q[s, a])

    def expected_sarsa(self):
        Q = self.Q
        for s, a, r, s2, _ in self.episode(lambda s: self.choose(Q[s])):
            Q[s, a] += ALPHA * (
                r + self.gamma * ((1 - EPSILON) * np.max(Q[s2]) + EPSILON * np.mean(Q[s2])) - Q[s, a]
            )

    def double_q(self):
        for s, a, r, s2, _ in self.episode(lambda s: self.choose(self.Q[s] + self.Q2[s])):
            mine, other = (self.Q, self.Q2) if self.rng.random() < 0.5 else (self.Q2, self.Q)
            mine[s, a] += ALPHA * (r + self.gamma * other[s2, np.argmax(mine[s2])] - mine[s, a])

    def _monte_carlo(self, table, counts, cells, rewards):
        first, g = {cell: t for t, cell in reversed(list(enumerate(cells)))}, 0.0
        for t in reversed(range(len(cells))):
            g = rewards[t] + self.gamma * g
            if first[cells[t]] == t:
                counts[cells[t]] += 1
                table[cells[t]] += (g - table[cells[t]]) / counts[cells[t]]

    def mc_control(self):
        steps = list(self.episode(lambda s: self.choose(self.Q[s])))
        self._monte_carlo(self.Q, self.counts, [step[:2] for step in steps], [step[2] for step in steps])

    def mc_evaluation(self):
        steps = list(self.random_episode())
        self._monte_carlo(self.V, self.counts[:, 0], [step[0] for step in steps], [step[2] for step in steps])

    def _n_step(self, table, steps):
        waiting = []

        def update(following):
            g = (
                sum(self.gamma**i * r for i, (_, r) in enumerate(waiting))
                + self.gamma ** len(waiting) * table[following]
            )
            cell, _ = waiting.pop(0)
            table[cell] += ALPHA * (g - table[cell])

        for cell, r, following in steps:
            waiting.append((cell, r))
            if len(waiting) == N:
                update(following)
        while waiting:
            update(following)

    def n_step_sarsa(self):
        self._n_step(self.Q, self.episode_choosing_ahead())

    def n_step_td(self):
        self._n_step(self.V, ((s, r, s2) for s, _, r, s2, _ in self.random_episode()))

    def _traces(self, table, steps):
        traces = np.zeros_like(table)
        for cell, r, following in steps:
            delta = r + self.gamma * table[following] - table[cell]
            traces *= self.gamma * LAMBDA
            traces[cell] = 1
            table += ALPHA * delta * traces

    def sarsa_lambda(self):
        self._traces(self.Q, self.episode_choosing_ahead())

    def td_lambda(self):
        self._traces(self.V, ((s, r, s2) for s, _, r, s2, _ in self.random_episode()))

    def td0(self):
        for s, _, r, s2, _ in self.random_episode():
            self.V[s] += ALPHA * (r + self.gamma * self.V[s2] - self.V[s])

    def batch_td(self):
        """Only gathers the model; solving it is left out, in the loop's favour."""
        for s, a, _, _, _ in self.random_episode():
            self.counts[s, a] += 1

    def bandit(self):
        for s, a, r, _, _ in self.episode(lambda s: self.choose(self.Q[s])):
            self.Q[s, a] += ALPHA * (r - self.Q[s, a])

    def dyna_q(self):
        Q, model = self.Q, self.model
        for s, a, r, s2, _ in self.episode(lambda s: self.choose(Q[s])):
            Q[s, a] += ALPHA * (r + self.gamma * np.max(Q[s2]) - Q[s, a])
            model.setdefault(s, {})[a] = r, s2
            for _ in range(PLANNING):
                x = list(model)[self.rng.integers(len(model))]
                b = list(model[x])[self.rng.integers(len(model[x]))]
                r, x2 = model[x][b]
                Q[x, b] += ALPHA * (r + self.gamma * np.max(Q[x2]) - Q[x, b])

    def softmax(self):
        def choose(s):
            weights = np.exp((self.Q[s] - self.Q[s].max()) / TEMPERATURE)
            return int(self.rng.choice(self.actions, p=weights / weights.sum()))

        for s, a, r, s2, _ in self.episode(choose):
            self.Q[s, a] += ALPHA * (r + self.gamma * np.max(self.Q[s2]) - self.Q[s, a])

    def features(self):
        for s, a, r, s2, ended in self.episode(lambda s: self.choose(FEATURES[s] @ self.w)):
            target = r + self.gamma * np.max(FEATURES[s2] @ self.w) * (not ended)
            self.w += ALPHA * (target - FEATURES[s, a] @ self.w) * FEATURES[s, a]
