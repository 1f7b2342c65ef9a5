"""Density's population at risk, chosen in Discover."""

import regiondisc as rd
from regiondisc.examples import EXAMPLES
from regiondisc.ui import state
from tests.ui.test_discover_page import Visit


def test_the_head_count_comes_and_goes_with_the_population():
    wells_and_farms = EXAMPLES["cross_k"].layer()
    visit = Visit(rd.Settings(rd.Density(), permutations=19), wells_and_farms)
    assert not [box for box in visit.app.selectbox if "Head count" in box.label]
    visit.widget("selectbox", "Population at risk").select("farm")
    visit.run().widget("selectbox", "Head count").select("animals")
    settings = visit.run().ask(state.current_settings)
    assert settings.measure == rd.Density(population="farm", headcount="animals")
    assert settings.null_model.key == "overdispersed"

    visit.run(lambda: state.adopt(settings.replace(null="multinomial")))
    visit.widget("selectbox", "Population at risk").select_index(0)
    assert visit.run().ask(state.current_settings) == rd.Settings(rd.Density(), permutations=19)

    visit.run(lambda: state.adopt(settings)).widget("menu_button", "Examples").click("density")
    assert visit.run().widget("selectbox", "Time").value is None
