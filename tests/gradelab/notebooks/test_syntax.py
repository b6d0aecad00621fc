import ast
import gc
import time
from concurrent.futures import ThreadPoolExecutor

from gradelab.notebooks.syntax import syntax_tree


def test_threads_can_parse_while_collections_let_others_in():
    def give_way(*_):
        time.sleep(0.0001)

    def parse(depth):
        return parse(depth - 1) if depth else ast.dump(syntax_tree(source))

    source, usual = "x = [f(1, 2) + 3]\n" * 20, gc.get_threshold()
    gc.callbacks.append(give_way)
    gc.set_threshold(100, 10**6, 10**6)
    try:
        with ThreadPoolExecutor(4) as threads:
            trees = set(threads.map(parse, range(20)))
    finally:
        gc.set_threshold(*usual)
        gc.callbacks.remove(give_way)
    assert trees == {ast.dump(ast.parse(source))}


def test_a_students_warnings_are_not_shown(recwarn):
    assert syntax_tree(r"'\d'").body
    assert not recwarn
