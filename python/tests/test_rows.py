from datetime import date

import datasets
import numpy
import pandas
import pytest

from mustfail import MustfailError, audit

ROWS = [{"answer": n, "tags": ["sum"], "hint": None if n % 2 else "even"} for n in (18, 251, 7, 2**60 + 1)]


def rows_seen_in(dataset):
    seen = {}

    def grader(completion, answer, row):
        seen[answer] = row
        return completion.strip() == str(answer)

    assert audit(dataset=dataset, gold="answer", verifier=grader)
    return sorted(seen.values(), key=lambda row: row["answer"])


@pytest.mark.parametrize(
    "make",
    [
        iter,
        pandas.DataFrame,
        lambda rows: pandas.DataFrame(rows).convert_dtypes(),
        lambda rows: pandas.DataFrame([{**row, "tags": numpy.array(row["tags"])} for row in rows]),
        datasets.Dataset.from_list,
        lambda rows: datasets.Dataset.from_list(rows).with_format("numpy"),
        lambda rows: datasets.Dataset.from_list(rows).with_format("pandas"),
        lambda rows: datasets.Dataset.from_list(rows).to_iterable_dataset(),
    ],
)
def test_the_grader_gets_the_same_rows_however_they_are_held(make):
    assert rows_seen_in(make(ROWS)) == sorted(ROWS, key=lambda row: row["answer"])


def test_a_date_is_text_and_an_empty_cell_is_none():
    rows = [{"answer": 18, "day": date(2024, 2, 29), "weight": float("nan")}]
    assert rows_seen_in(rows) == [{"answer": 18, "day": "2024-02-29", "weight": None}]


def test_all_the_splits_at_once_are_refused_with_the_mend():
    with pytest.raises(MustfailError, match=r"dataset=data\['test'\]"):
        rows_seen_in(datasets.DatasetDict(test=datasets.Dataset.from_list(ROWS)))
