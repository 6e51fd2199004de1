import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import bakery

WEIGHTS = [950.5, 1002.0, 987.25]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "weights.csv"

    def read(content, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return bakery.read_weights(path, **options).tolist()

    return read


@pytest.mark.parametrize(
    "content",
    [
        "950.5\n1002\n987.25",
        "\ufeff950.5\r\n1002\r\n987.25\r\n",
        "950.5\r1002\r987.25\r",
        "950,5\n1002\n987,25\n",
        "950,5\n1002,0\n987,25\n",
        "Weight, g\n950,5\n1002,0\n987,25\n",
        '"950,5"\n"1.002,0"\n"987,25"\n',
        "950.5\n1,002\n987.25\n",
        "950,5\n1\u202f002\n987,25\n",
        "950.5 g\n1002 g\n987.25g\n",
        "9.505E+02\n1.002E+03\n9.8725E+02\n",
        "Bread, 2026; by the door\n\nWEIGHT\n\n950.5\n \n1002\n987.25\n\n",
        "Year,2026\n,\ndate,weight\n2026-01-01,950.5\n,\n2026-01-02,1002\n2026-01-03,987.25\n",
        "1.1.2026;950,5\n2.1.2026;1002\n3.1.2026;987,25\n",
        "Weights;;\n1/1/26;950.5;\n1/2/26;1002;\n1/3/26;987.25;\n",
        'date,weight\n"Jan 1, 2026","950,5"\n"Jan 2, 2026",1002\n"Jan 3, 2026","987,25"\n',
        "weight\tdate\n950.5\t1 Jan\n1002\t2 Jan\n987.25\t3 Jan\n",
        "day,loaf\n1,950.5\n2,1002\n3,987.25\n",
        ",loaf\n0,950.5\n1,1002\n2,987.25\n",
        "price,mass (g),note\n3,950.5,\n4,1002,burnt\n3,987.25,\n",
        "day,weight\n1,950.5 gm\n2,1002 gm\n3,987.25 gm\n",
        "id,weight_in_g,length_in_mm\n7,950.5,50\n3,1002,58\n9,987.25,54\n",
        "note,weight\nred,950.5\n,1002\nof average size,987.25\n",
        "Weights\n1;950,5\n2;1002\n3;987,25\n",
        "day,weight,,\n1,950.5,,oven\n2,1002,,220\n3,987.25,,\n",
        'note,weight\n"a note of\ntwo lines",950.5\n,1002\n,987.25\n',
        "day  weight\n1  950.5\n2  1002\n3  987.25\n",
        "2026-01-01 950,5\n2026-01-02 1002\n2026-01-03 987,25\n",
        "weight,note\n950.5,\n1002,\n987.25,of average shape\n",
        "1 kg loaves\nweight\n(g)\n950.5\n1002\n987.25\n",
        "The 1000 g loaves\nloaf weight\n950.5\n1002\n987.25\n",
        "Größe\n950,5\n1002\n987,25\n".encode("cp1252"),
        "date\tweight\r\n1 Jan\t950.5\r\n2 Jan\t1002\r\n3 Jan\t987.25\r\n".encode("utf-16"),
        "\ufeff950,5\n1002\n987,25\n".encode("utf-16-be"),
    ],
)
def test_every_way_of_saving_gives_the_same_weights(read, content):
    assert read(content) == WEIGHTS


@given(
    weights=st.lists(st.integers(8000, 12000).map(lambda w: w / 10), min_size=3, max_size=20),
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    dated=st.booleans(),
    top=st.sampled_from(["", "{header}\n", "My bread, year 2\n\n{header}\n", "Loaves\n"]),
    gap=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_a_file_is_read_exactly_or_called_ambiguous(
    read, weights, separator, decimal, dated, top, gap
):
    cells = [str(weight).replace(".", decimal) for weight in weights]
    if dated:
        quote = '"' if separator == decimal else ""
        cells = [f"2026-03-{i + 1:02}{separator}{quote}{c}{quote}" for i, c in enumerate(cells)]
    content = top.format(header=f"Date{separator}Weight" if dated else "Weight") + gap.join(cells)
    try:
        assert read(content) == weights
    except ValueError as error:
        assert "ambiguous" in str(error)
        assert decimal == "," and not dated and weights == sorted(weights)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no weights"),
        ("weight\n", "no weights"),
        ("987\n1,002\n995", "Row 2 .*ambiguous"),
        ("weight\n1,002\n1,013\n1,020", "Row 2 .*ambiguous"),
        ('date,weight\n2026-01-01,987\n2026-01-02,"1,002"', "Row 3 .*ambiguous"),
        ("987\n1.002\n995", "Row 2 .*ambiguous"),
        ("1,950\n2,1002\n3,987", "Row 1.*ambiguous"),
        ("1,950.5\n2,987.5\n3,991.5", "Row 1.*ambiguous"),
        ("950,1002\n948,987\n931,990", "Row 1.*ambiguous"),
        ("950.5\n987,5\n991.5", "Row 2 .*decimal mark"),
        ("95O\n1002\n987", "'95O' in row 1"),
        ("about 950\n1002\n987", "Row 1.*mistyped"),
        ("weight\nforgot\n1002\n987", "Row 2"),
        ("date,weight\n1 Jan,closed\n2 Jan,987\n3 Jan,990", "Row 2"),
        ("950\n\nforgot\n987", "Row 3 has 'forgot'"),
        ("date,weight\n2026-01-01,950\n2026-01-02,987,5", "Row 3 has more numbers"),
        ("date,weight\n2026-01-01,950\n2026-01-02,987\nTotal,1937", "Row 4.*total"),
        ("Mon,950\nTue,987\nAverage (g),968.5", "Row 3.*average"),
        ("Mon,950\nTue,987\nWed,990\n,975.7", "Row 4.*average"),
        ("950\n987\n990\n1001\n\n982", "Row 6.*average"),
        ("950\n987\n990\n1001\n3928", "Row 5.*total"),
        ("Label,1000\n\nMon,950\nTue,987\nWed,990\nThu,1001", "Row 1.*setting"),
        ("610 (half eaten)\n987\n990", "Row 1.*mistyped"),
        ("990 burnt\nforgot\n987\n990", "Row 1.*mistyped"),
        ("weight\nabout 2 lb\n987\n990", "Row 2.*not a weight"),
        ("Weight week 1;Week 2\n950;931\n948;987", "several columns"),
        ("950 g\n1.002 kg\n987 g", "Row 2 .*unit"),
        ("a;b\n950;931\n948;987\n960;990", "several columns"),
        ("950, 948, 987, 990, 1002", "one weight in each row"),
        ("950\n1 kg\n987", "Row 2 .*unit"),
        ("day,weight\n1,950\n2,0\n3,987", "Row 3 .*not a weight"),
        ("day,weight\n1,heavy\n2,light\n3,light", "Row 2 .*not a weight"),
        ("day,weight of the loaf\n1,heavy\n5,light\n9,light", "several columns"),
        ("Tag;Gewicht\n1;schwer\n2;leicht\n3;leicht", "several columns"),
        ("weight,\n950,\n987,\n990,\n,\n975.7,mean\n22.3,sd", "Row 6.*average"),
        ("Tag;Gewicht\n1;950\n2;987\n3;990\nMittelwert;976", "Row 5.*average"),
        ("weight\n73\n92\n61\n80\n68\n77\n85\n76.6", "Row 9.*average"),
        ('weight,note\n950,"burnt\n987,\n990,', "quotation mark"),
        ("950\n1e999\n987", "Row 2"),
        ("day\n1\n2\n3", "none or several columns"),
        ("egg;length\n58;50,5\n59;57,1\n60;52,2\n62;55,0", "several columns"),
        ("2026\n\n73\n92\n61\n80", "Row 1.*setting"),
        ("day,weight\n1,73\n2\n3,61", "Row 2.*ambiguous"),
        ("1,58\n1,62\n2,63", "Row 1.*ambiguous"),
        (b"PK\x03\x04\x14\0\x06\0", "plain text"),
    ],
)
def test_a_doubtful_file_names_the_cause_and_the_row(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


@pytest.mark.parametrize("top", ["", "Weight (g)\n"])
@pytest.mark.parametrize("space", [" ", "\N{NO-BREAK SPACE}"])
def test_a_space_may_group_thousands(read, top, space):
    assert read(top + "1_250\n1_180,5\n987\n1_320".replace("_", space)) == [1250, 1180.5, 987, 1320]


@pytest.mark.parametrize("heavy", ["1038.5", "1 038.5"])
def test_one_line_that_is_no_single_number_shows_that_all_are_pairs(read, heavy):
    assert read(f"1,942.9\n2,{heavy}\n3,962.1") == [942.9, 1038.5, 962.1]


def test_options_settle_what_is_ambiguous(read):
    assert read("987\n1,002", decimal=".") == [987, 1002]
    assert read("1,002\n1,013", decimal=",") == [1.002, 1.013]
    assert read("day,weight\n1,950\n2,987", decimal=".") == [950, 987]
    assert read("1,950\n2,1002", column=1) == [950, 1002]
    assert read("a;B\n950;931\n948;987", column="b") == [931, 987]
    with pytest.raises(ValueError, match=r"'c'.*\['a', 'b'\]"):
        read("a;b\n950;931", column="c")


def test_kilograms_need_no_option(read):
    assert read("0,950\n1,002") == read("0.950\n1.002") == [0.95, 1.002]


def test_an_oversized_file_is_refused(read):
    with pytest.raises(ValueError, match="limit of 50 MB"):
        read(b"950\n" * 12_500_001)


SAVERS = {
    "series.csv": lambda w, path: pd.Series(w).to_csv(path),
    "bare series.csv": lambda w, path: pd.Series(w).to_csv(path, index=False),
    "shuffled index.csv": lambda w, path: pd.Series(w, np.roll(range(w.size), 2), name="x").to_csv(
        path
    ),
    "european.csv": lambda w, path: diary(w).to_csv(path, sep=";", decimal=",", encoding="cp1252"),
    "diary.csv": lambda w, path: diary(w).to_csv(path, index=False, na_rep="NA"),
    "series.xlsx": lambda w, path: pd.Series(w).to_excel(path),
    "diary.XLSX": lambda w, path: diary(w).to_excel(
        path, startrow=2, startcol=1, engine="openpyxl"
    ),
    "savetxt.txt": lambda w, path: np.savetxt(path, w, header="weight"),
    "savetxt with days.txt": lambda w, path: np.savetxt(path, np.c_[1 : w.size + 1, w]),
    "array.npy": lambda w, path: np.save(path, w),
}


def diary(weights):
    days = pd.date_range("2026-03-01", periods=weights.size)
    return pd.DataFrame({"date": days, "Bäcker": "Süd", "price": 3.2, "Weight (g)": weights})


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("weights", [[73, 92, 61, 80, 68, 77], [0.95, 1.002, 1, 0.987, 1.013, 0.9]])
def test_what_spreadsheets_pandas_and_numpy_save(tmp_path, name, weights):
    SAVERS[name](np.array(weights), tmp_path / name)
    assert bakery.read_weights(tmp_path / name).tolist() == weights

    SAVERS[name](np.insert(np.array(weights, float), [0, 3], np.nan), tmp_path / name)
    with pytest.warns(UserWarning, match="Left out 2 missing, and read 6"):
        assert bakery.read_weights(tmp_path / name).tolist() == weights


def test_a_workbook_with_numbers_on_two_sheets_names_them(tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as workbook:
        for year in ("first", "second"):
            pd.Series(WEIGHTS).to_excel(workbook, sheet_name=year)
    with pytest.raises(ValueError, match=r"first.*second"):
        bakery.read_weights(tmp_path / "two.xlsx")


def test_an_error_in_a_workbook_is_a_missing_weight(tmp_path):
    pd.Series(["#DIV/0!", *WEIGHTS], name="weight").to_excel(tmp_path / "error.xlsx")
    with pytest.warns(UserWarning, match="Left out 1 missing"):
        assert bakery.read_weights(tmp_path / "error.xlsx").tolist() == WEIGHTS
