from math import inf, isnan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontolike.model.literals import Literals
from ontolike.model.quantities import decimal_sign


def read(text, unit="", decimal="."):
    literals = Literals.of([(text, unit)], decimal)
    return None if isnan(literals.low[0]) else (literals.low[0], literals.high[0], literals.unit[0])


SPELLINGS = {
    (10, 10, ""): ["10", "10.0", "+10", "1e1", " 10 ", "(10)", "~10", "10,0", "10."],
    (0.9, 0.9, ""): [".9", "0,9", "(.9)"],
    (-3, -3, ""): ["-3", "\u22123"],
    (1250, 1250, ""): ["1,250", "1 250", "1'250", "1\u00a0250", "1,250.0", "1.250,0"],
    (1250000, 1250000, ""): ["1,250,000", "1.250.000"],
    (0.125, 0.125, ""): ["0,125", "0.125"],
    (5, 50, ""): ["(<> 5 50)", "(<>5 50)", "(<> 50 5)", "5-50", "5 - 50", "5\u201350", "5..50", "5 to 50",
                  "[5, 50]", "[5,50]", "between 5 and 50"],
    (100, 200, ""): ["(<> 100 200)", "100-200"],
    (-10, -5, ""): ["-10--5", "-10 to -5", "(<> -10 -5)"],
    (1.5, 2.5, "kg"): ["1,5-2,5 kg", "1.5 kg - 2.5 kg", "(<> 1.5 2.5) kg", "1500 g to 2.5 kg", "1.5kg-2.5kg"],
    (3, inf, ""): [">3", "> 3", "(>= 3)", "(>3)", "≥3", "3+", "at least 3"],
    (-inf, 0.7, ""): ["<.7", "(< .7)", "<= 0,7", "up to 0.7"],
    (3, inf, "m"): [">3 m", "(> 3) m"],
    (10, 10, "kg"): ["10 kg", "10kg"],
    (10, 10, "$"): ["$10", "10 $"],
    None: ["red", "4 wheels", "2nd", "1990s", "3D", "5 pm", "2020-01-05", "2020-01", "1.2.3", "(<> 5)",
           "(<> 5", "1e999", "nan", "5 kg - 3 m", "9**9**9", "2 m^9^9"],
}  # fmt: skip


@pytest.mark.parametrize(("text", "meant"), [(text, meant) for meant, texts in SPELLINGS.items() for text in texts])
def test_a_value_is_read_as_people_type_it(text, meant):
    assert read(text) == meant


@pytest.mark.parametrize(
    "same",
    [
        ["1 kg", "1000 g", "1 KG", "1 KILOGRAM", "1 kilograms", "1e6 mg"],
        ["2.54 cm", "1 inch", "25.4 MM"],
        ["100 °C", "212 °F", "373.15 K", "100 degrees Celsius", "100 DEGREE-CELSIUS"],
        ["36 km/h", "10 m/s"],
        ["1 m2", "1 m^2", "1 m²", "10000 cm2"],
        ["Red", "RED", " red"],
        ["€5", "5 EUR"],
    ],
)
def test_equal_values_have_one_key(same):
    assert len(set(Literals.of([(text, "") for text in same]).key.all)) == 1


def test_different_values_have_different_keys():
    different = ["1", "1 kg", "1 g", "1 m", "1-2", "$1", "€1", "one"]
    assert len(set(Literals.of([(text, "") for text in different]).key.all)) == len(different)


def test_a_value_s_own_unit_comes_before_the_default():
    assert (read("5", "kg"), read("5 g", "kg"), read("5", "YEAR-BC")) == ((5, 5, "kg"), (5, 5, "g"), (5, 5, "YEAR-BC"))


@pytest.mark.parametrize(
    ("texts", "sign"),
    [(["1,250", "2,5"], ","), (["1,250", "2.5"], "."), (["1,250", "3"], None),
     (["1,5", "2.5"], None), (["5..50", "[1,2]"], None), (["1,250.5"], ".")],
)  # fmt: skip
def test_the_other_numbers_show_the_decimal_sign(texts, sign):
    assert decimal_sign(texts) == sign


def test_the_decimal_sign_settles_three_digits():
    assert (read("1,250", decimal=",")[0], read("1.250", decimal=",")[0], read("1.250")[0]) == (1.25, 1250, 1.25)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_float_reads_back(number):
    assert read(repr(number)) == (number, number, "")


@given(st.text("0123456789.,-+e <>()[]kgm/^%$to", max_size=14))
def test_no_text_is_an_error_and_no_range_runs_backwards(text):
    found = read(text)
    assert found is None or found[0] <= found[1]
