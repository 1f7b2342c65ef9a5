"""Learn: co-location on 15 points, from counts to reward, under the same sliders as Discover."""

import streamlit as st

from regiondisc.measures import Colocation
from regiondisc.ui.discover.question import explain_measure
from regiondisc.ui.learn import worked_example
from regiondisc.ui.widgets import maps
from regiondisc.ui.widgets.controls import controls
from regiondisc.ui.widgets.tables import show_table

points = worked_example.points()
with st.sidebar, st.container(gap="xsmall"):
    low_too = st.toggle("Also count where A, B and C are absent (↓)", key="learn-low")
    start = worked_example.first_settings(low_too)
    measure = start.measure.replace(
        **controls(start.measure, points, "learn", names=("th", "eta"), tips=True)
    )
    beta = controls(start, points, "learn", names=("beta",), tips=True)["beta"]
    explain_measure(measure, points)
result = worked_example.scored(points, measure, beta)

st.header("How a region earns its reward", anchor=False)
st.markdown(
    f"*{Colocation.question}* Here are 15 samples in three regions, each tested for A, B and C. "
    "A↑ means that A is present. Move the sliders and follow the numbers: you can check each by hand."
)
left, right = st.columns(2, gap="large")
with left:
    shown = st.segmented_control(
        "Show on the map", list("ABC"), default="A", required=True, key="learn-shown"
    )
    maps.show_map(points, key="learn-map", colour=shown, result=result, height=270, width=480)
    st.subheader("1. Count", anchor=False)
    st.markdown("In how many samples is each class true? Its share of all 15 is its **prior**.")
    show_table(worked_example.counts(result), key="counts")
with right:
    st.subheader("2. Compare with the whole: λ", anchor=False)
    st.markdown(
        f"λ is how many times as common a class is in a region as overall. "
        f"{worked_example.lambda_sum(result)}"
    )
    show_table(
        worked_example.by_class(result, "lambda"), key="lambdas", column_config=worked_example.exact(result)
    )
    st.subheader("3. Keep what passes the threshold: z", anchor=False)
    st.markdown(
        f"A class scores by how far λ is over **th**, to the power **η**. {worked_example.z_sum(result)}"
    )
    show_table(worked_example.by_class(result, "z"), key="scores", column_config=worked_example.exact(result))
    st.subheader("4. Multiply, then weigh by size", anchor=False)
    st.markdown(
        "Two or three classes together score the product of their z, called κ. The best set is the region's "
        "**pattern**, and its κ the region's **strength**. The **reward** is the strength times the number "
        "of points to the power **β**."
    )
    show_table(worked_example.rewards(result), key="rewards", column_config=worked_example.exact(result))
    st.markdown(
        f"The rewards add up to **q = {result.fitness:.6g}**. Here the regions were given. Discover "
        "draws them itself, and checks each against what shuffled data would give."
    )
