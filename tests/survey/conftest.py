import shutil
from random import Random

import pytest
from survey.participants import prompts, settings

from harmspectrum.ratings.survey.app import create_app
from harmspectrum.ratings.survey.survey import open_survey


@pytest.fixture
def database(tmp_path):
    return tmp_path / "odd #name?" / "survey.sqlite"


@pytest.fixture
def released(root, database):
    """Put a copy of the format 1 database that the first release wrote at `database`."""
    database.parent.mkdir()
    shutil.copyfile(root / "tests/released/samples/project/surveys/written.sqlite", database)


@pytest.fixture
def start(database):
    """`start(**settings)` gives an application. Calling it again is a restart."""
    running = []

    def start(items=None, **changes):
        while running:
            running.pop().database.close()
        items = prompts(4) if items is None else items
        running.append(open_survey(database, items, **settings(**changes)))
        app = create_app(running[0], Random(0))
        app.testing, app.survey = True, running[0]
        return app

    yield start
    for survey in running:
        survey.database.close()
