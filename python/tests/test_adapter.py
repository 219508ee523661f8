from traceback import FrameSummary

from schnap.course import adapter


def test_a_slow_start_is_blamed_on_the_file_that_is_being_imported():
    advice = adapter("schnap_console").advice_for_a_slow_start
    bot = FrameSummary("project/mine.py", 1, "<module>")
    library = "env/site-packages/torch/__init__.py"
    assert "loading a library" in advice([bot, FrameSummary(library, 1, "<module>")])
    assert "__main__" in advice([bot, FrameSummary(library, 1, "fit")])
    assert advice([FrameSummary("project/mine.py", 1, "__init__")]) == ""
