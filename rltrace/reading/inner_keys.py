"""The keys within a world, an episode, a sample and an experiment."""

from rltrace.model.keys import Key, by_name

LISTED_WORLD_KEYS = by_name(
    Key("about", "text", "Text for the reader, such as what is assumed."),
    Key("states", "row", "Names, in table order."),
    Key("terminal", "row", "States that end an episode and are worth 0. END if left out."),
    Key("actions", "table", "A list, or state → list. [] makes a reward process."),
    Key("start", "table", "A state, a list of equally likely states, or state → probability."),
    Key("transitions", "rows", "Rows of s, a, r, s' or s, a, r, s', p."),
    Key("positions", "mapping", "State → x, y: where the picture of the world has it."),
)
GRID_KEYS = by_name(
    Key("grid", "text", "A | block: . open, # wall, S start, G or T terminal, a number, C cliff."),
    Key("step_reward", "number", "Paid for each move."),
    Key("bump_reward", "number", "Paid instead when a wall or the edge leaves the agent where it was."),
    Key("cliff_reward", "number", "Paid instead for entering C."),
    Key("slip", "number", "The chance of moving sideways, half to each side."),
    Key("wind", "row", "Cells pushed upward after the move, by the column left."),
    Key("payoff", "word", "When a numbered cell pays.", choices=("enter", "enter-plus-step", "exit")),
    Key("cells", "word", "How cells are named.", choices=("row-col", "x-y", "x-y-from-1", "index")),
)
WORLD_KEYS = LISTED_WORLD_KEYS | GRID_KEYS
EPISODE_KEYS = by_name(
    Key("episode", "row", "s, a, r, s', …"),
    Key("times", "number", "How often it is repeated."),
    Key("ending", "word", "It stops as a drawn episode does at max_steps.", choices=("cut-off",)),
)
SAMPLE_KEYS = ("episodes", "steps")
EXPERIMENT_KEYS = by_name(
    Key("runs", "number", "Runs of each setting."),
    *(Key(unit, "number", f"How many {unit} each run draws.") for unit in SAMPLE_KEYS),
    Key("vary", "mapping", "Key → the values to try."),
    Key("watch", "row", "Cells to follow."),
    Key("curves", "row", "The curves to draw."),
)
