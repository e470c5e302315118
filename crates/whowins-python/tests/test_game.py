"""The Python module, as it is installed."""

import doctest
import itertools
import pickle
import re
import threading
import warnings
from pathlib import Path

import numpy
import pandas
import pytest
import whowins
from whowins import Game

ROOT = Path(__file__).parents[3]
TAKE = 'state n; move n - k for k in 1..3; limits n in 0..10**9; cases 1: n; say win "Y", lose "N"'


def test_the_examples_print_what_the_docs_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for page in ("README.md", "README.zh.md", "docs/python.md"):
        text = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S))
        examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
        result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
        assert result.attempted > 0 and result.failed == 0
    assert doctest.testmod(whowins) == (0, 4)


def test_integers_of_any_size_come_back_whole():
    heap = 7**9000
    solution = Game.load("nim").solve(heap)
    assert solution.grundy == heap and solution.start == [(heap, 1)]
    assert Game.load("box").solve("2^70 - 1").outcome == Game.load("box").solve(numpy.int64(127)).outcome == "lose"
    negative = Game("state n in integers; move n + 1 if n < -2**70 + 1").solve(-(2**70))
    assert negative.best_moves[0].to[0].position == 1 - 2**70


def test_lists_texts_tuples_and_sets_are_pythons_own():
    row = Game("state a: list; move a[1:] gains a[0] if a != []")
    for given in ([4, 1], (4, 1), numpy.array([4, 1]), "4,1"):
        assert row.solve(given).score == 3
    assert Game.load("erase").solve('0"1').best_moves[0].to[0].position in ("0", "1")
    assert Game.load("wythoff").solve_sum([(1, 2), (3, 5)]).start[1].position == (3, 5)
    assert Game.load("token").with_params(edges=[(1, 2), (2, 1)]).solve(1).outcome == "draw"
    takes = Game("param takes = {1}; state n; move n - k for k in takes")
    assert takes.with_params(takes=range(1, 9)).with_params(takes={1, 4}).params == {"takes": "{1, 4}"}
    assert Game.load("ends").with_params(a=tuple(range(300))).solve().score == 150


def test_a_value_that_would_be_misread_is_refused():
    nim = Game.load("nim")
    for value in (1e23, None, b"3", {1: 2}):
        with pytest.raises(TypeError):
            nim.solve(value)
    loop = []
    loop.append(loop)
    for value in (loop, 2 ** (2**21), -1, [3]):
        with pytest.raises(ValueError):
            nim.solve(value)
    with pytest.raises(ValueError):
        nim.solve(3, timeout=float("nan"))


def test_an_error_has_its_place_and_its_hint():
    with pytest.raises(whowins.InputError) as raised:
        Game("state n\nmove n - 1 or n - 2")
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.place.line, error.place.column) == (2, 6)
        assert "its own line" in error.hint and error.message in str(error) and "^^^" in str(error)
    with pytest.raises(whowins.InputError, match="未知的名字"):
        Game("state n; move m", lang="zh")
    with pytest.raises(whowins.NoProgram, match="`to=`"):
        Game("state n; move n - k for k in squares upto n if k > 0").emit(timeout=2)
    with pytest.raises(whowins.OutOfTime, match="timeout="):
        Game("state n; move n - 1 for k in 1..10**30 if k * k % 7 == 3").solve(1, timeout=0.1)
    with pytest.raises(whowins.OutOfMemory):
        Game(TAKE).with_budget(max_memory=1 << 24).table(10**6)


def test_a_warning_points_at_the_users_line():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        Game("state n; move n")
        Game.parse("state n; move n")
        Game.load("take:0,1")
        Game(TAKE).judge("4 5")
    assert [(one.category, one.filename) for one in caught] == [(whowins.Warning, __file__)] * 4


def test_a_claim_is_proved_or_refuted():
    game = Game(TAKE)
    assert game.prove("n % 4", grundy=True).status == "proved"
    refuted = game.prove("n % 4 == 0 and n != 400")
    assert (refuted.status, refuted.counterexample) == ("refuted", 400)
    assert game.prove("n % 4 == 0") and not refuted
    assert Game.load("bash").prove(vary={"m": range(1, 4)}).rows[2].period == 3


def test_a_table_goes_straight_into_pandas_and_numpy():
    table = Game.load("wythoff").table(5, grundy=True)
    frame = pandas.DataFrame(table)
    assert list(frame.columns) == ["a", "b", "outcome", "grundy"] and frame.equals(table.to_pandas())
    array = numpy.array(table)
    assert array["grundy"].dtype == numpy.int64 and array["grundy"].reshape(6, 6)[3, 5] == 0
    assert [(row.a, row.b) for row in table] == list(itertools.product(range(6), repeat=2))

    large = Game(TAKE).table(2**70 + 1, start=2**70)
    assert list(numpy.array(large)["n"]) == list(large.to_pandas()["n"]) == [2**70, 2**70 + 1]
    draws = Game("state plies; move plies - 2; stuck draw if plies == 1").table(1, plies=True).to_pandas()
    assert list(draws.columns) == ["plies_", "outcome", "plies"] and draws["plies"].dtype == "Int64"
    assert list(Game(TAKE).table(3, where="false").to_pandas().columns) == ["n", "outcome"]
    assert list(numpy.array(Game.load("greedy-nim").table(1, length=1))["heaps"]) == [[], [0], [1]]


def test_a_notebook_shows_pictures_and_texts_and_no_markup_of_the_users(tmp_path):
    from IPython.core.formatters import DisplayFormatter

    def shown(thing, kind):
        return DisplayFormatter().format(thing)[0][kind]

    game = Game(f'name "<b>"; {TAKE}')
    assert "&lt;b&gt;" in shown(game.plot(plies=True), "image/svg+xml")
    assert "take 3" in shown(game.tree(4), "image/svg+xml")
    editorial = shown(game.explain(), "text/html")
    assert "<h1>&lt;b&gt;</h1>" in editorial and "data:image/svg+xml" in editorial
    assert "&lt;" in shown(game.emit(), "text/html")
    assert "<td>lose</td>" in shown(game.table(99), "text/html")
    game.tree(4).save(tmp_path / "tree.png")
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")


def test_check_takes_a_function_in_either_form():
    game = Game(TAKE)
    assert game.check(lambda text: "Y" if int(text) % 4 else "N").passed
    found = game.check(lambda text: "Y" if int(text) % 4 or int(text) > 10**6 else "N").counterexample
    assert found.verdict == "wrong" and found.expected == "N\n" and int(found.input) > 10**6

    def main():
        n = int(input())
        print("Y" if n % 4 else "N" * (n // n))

    found = game.check(main).counterexample
    assert (found.verdict, found.input) == ("crash", "0\n") and "ZeroDivisionError" in found.got
    for wrong in (lambda a, b: "", lambda text: True, lambda text: None, "Y"):
        with pytest.raises(TypeError, match="a solution takes"):
            game.check(wrong)


def test_a_solution_may_open_its_input_while_another_thread_prints():
    asked, done = threading.Event(), threading.Event()
    threading.Thread(target=lambda: (asked.wait(), print("noise"), done.set())).start()

    def main():
        asked.set()
        done.wait()
        print("Y" if int(open(0).read()) % 4 else "N")

    assert Game(TAKE).check(main, runs=5).passed


def test_a_sum_is_never_read_out_of_a_string():
    nim = Game.load("nim")
    with pytest.raises(TypeError, match="a list"):
        nim.solve_sum("12")
    with pytest.warns(whowins.Warning, match="solve_sum"):
        assert nim.solve("3 + 3").grundy == 6
    assert Game.load("wythoff").solve((3, 5)).outcome == "lose"


def test_games_and_tables_can_be_pickled():
    game = Game.load("bash").with_params(m=2).misere().with_first("Bob")
    again = pickle.loads(pickle.dumps(game))
    assert again.players == ("Bob", "Alice") and again.table(9) == game.table(9) != Game.load("bash").table(9)
    assert pickle.loads(pickle.dumps(game.table(9)))[1].outcome == game.table(9)[1].outcome == "lose"


def test_the_tests_agree_with_the_judge():
    game = Game(TAKE)
    tests = game.tests()
    assert len(tests) > 5 and all(game.judge(test.input) == test.output for test in tests)
