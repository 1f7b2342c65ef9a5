from regiondisc.display.numbering import region_numbers
from regiondisc.ui.learn import worked_example


def test_the_map_and_the_tables_number_the_regions_alike():
    result = worked_example.scored(worked_example.points(), worked_example.first_settings(False).measure, 1)
    on_map = dict(zip(region_numbers(result), result.regions["reward"], strict=True))
    assert (
        on_map
        == worked_example.rewards(result).set_index("region")["reward"].to_dict()
        == {1: 5.46875, 2: 0, 3: 0}
    )
