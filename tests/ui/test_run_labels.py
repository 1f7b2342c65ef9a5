import regiondisc as rd
from regiondisc.ui.tune.shared import described, sliders_in_words


def test_settings_that_differ_in_anything_read_differently():
    many = [rd.high(f"v{number}") for number in range(12)]
    measures = [
        *(
            rd.Hotspot(each)
            for each in (rd.above("As", 10), rd.above("As", 50), rd.high("As"), rd.high("As", 0.9))
        ),
        *(rd.Hotspot(rd.low("As"), **options) for options in ({}, {"r_cold": 0}, {"eta": 2})),
        *(rd.Colocation(each) for each in (many, many[:11], [*many[:11], rd.low("v11")])),
        rd.Colocation(many, must_include=many[:1]),
        rd.Colocation(many, patterns=[many[:2], many[2:5]]),
        rd.Colocation(many, patterns=[many[:3], many[3:5]]),
        *(
            kind("As", transform=each)
            for kind in (rd.HighVariance, rd.LowVariance)
            for each in ("none", "log")
        ),
    ]
    others = [{}, {"seed": 1}, {"max_gap": 5}, {"beta": 2}, {"algorithm": "schg"}, {"algorithm": rd.SCHG(3)}]
    every = [rd.Settings(measure, **options) for measure in measures for options in others]
    assert len({(*described(each), sliders_in_words(each)) for each in every}) == len(every)
    assert described(every[0]) == [rd.Hotspot.question, "Class: As > 10", "Multiscale"]
