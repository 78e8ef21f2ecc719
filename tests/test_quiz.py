import pytest

from tests.running import cli, write
from tests.terminal import Terminal
from tests.test_mistakes import SARSA


def quiz(*answers, scenario="sarsa-lecture", flag="--quiz"):
    return cli("run", scenario, flag, stdin="".join(f"{answer}\n" for answer in answers)).text


@pytest.mark.parametrize("last", ["0.105", "21/200", "0,105", " .105 ", "= 1.05e-1"])
def test_answers_as_people_type_them(last):
    assert "Score: 3 of 3" in quiz("0.1", "1/10", last)


def test_nothing_is_revealed_before_it_is_asked():
    before, _, _ = quiz("0.1", "0.1").partition("New value of Q(b,right)?")
    assert "t = 3" in before and "0.105" not in before.replace("Answer like 0.105", "").replace("0,105", "")


def test_what_is_no_number_is_asked_again_and_not_counted():
    text = quiz("dunno", "0.1", "q")
    assert "Not counted" in text and "Score: 1 of 1" in text


def test_a_diagnosis_shows_the_students_working():
    text = quiz("3.46", scenario=write("s.yaml", SARSA))
    assert "with max Q(v,·) = 7, which is Q-learning. SARSA uses the action that was chosen, x." in text
    assert "2 + 0.2·(3 + 0.9·7 − 2) = 3.46" in text


def test_several_mistakes_or_none():
    assert "2 mistakes give 1." in quiz("1")
    assert "No known mistake gives 42." in quiz("42")


def test_hints_go_from_the_rule_to_the_numbers_to_the_answer():
    text = quiz("?", "?", "?")
    assert text.index("Hint, the rule") < text.index("(1 + 0.5·0 − 0) = ?") < text.index("The answer: ")


def test_two_digits_do_unless_a_mistake_gives_them():
    assert "Right, to two digits" in quiz("2.9", scenario=write("s.yaml", SARSA))
    text = quiz("3", "2.98", scenario=write("s.yaml", SARSA.replace("0.9", "0.975")))
    assert "Give more digits" in text and "Score: 1 of 1" in text


def test_the_end_names_what_came_up_more_than_once():
    assert "Score: 1 of 3" in (text := quiz("0.05", "0.05", "0.105")) and "2 times" in text


def test_ask_adds_probabilities_cells_and_any_tied_greedy_action():
    assert "Score: 5 of 5" in quiz("1/3", "1/3", "Q(d,left)", "0.1", "left", flag="--ask")
    tied = write("s.yaml", "world: {actions: [a, b]}\nalgorithm: bandit\nties: first\nepisodes: ['a, 0']")
    assert "Score: 3 of 3" in quiz("a", "0", "b", scenario=tied, flag="--ask")


def test_on_a_terminal_a_wrong_answer_gets_a_hint_and_another_try():
    with Terminal("run", "sarsa-lecture", "--quiz") as terminal:
        terminal.wait_for("New value of Q(d,left)?")
        terminal.press("0.05\r")
        assert "discounted-reward" in terminal.wait_for("Hint, the rule")
        terminal.press(".1\x1b[D\x1b[D0\r")  # the arrow keys edit the line
        terminal.wait_for("New value of Q(c,left)?")
        terminal.press("\x03")
        assert terminal.finish() == 130
        assert "Score: 0 of 1" in terminal.text


@pytest.mark.parametrize("flag", ["--quiz", "--ask"])
def test_a_linear_systems_solution_is_not_shown_before_it_is_asked(flag):
    before = quiz("q", scenario="ladybug-policy-iteration", flag=flag).partition("New value of V(b)?")[0]
    assert "V(b) = 1 + 0.5·V(e)" in before and "1.5" not in before and "1.75" not in before
