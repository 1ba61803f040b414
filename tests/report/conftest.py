import itertools

import pytest
from support.report import Report
from support.scenario import Scenario


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    opened = Report(tmp_path_factory.mktemp("profile"))
    yield opened
    opened.close()


@pytest.fixture
def export(trc, tmp_path):
    """Writes the report of a scenario, or of a source and its options."""
    numbers = itertools.count()

    def write(source, *options):
        path = tmp_path / f"report{next(numbers)}.html"
        source = source.save(tmp_path) if isinstance(source, Scenario) else source
        trc.run("export", source, *options, "-o", path)
        return path

    return write


@pytest.fixture(params=[1280, 420])
def show(request, browser, export):
    """Opens a report in a wide window and in a narrow one, both 657 pixels high."""
    return lambda *words: browser.open(export(*words), request.param)
