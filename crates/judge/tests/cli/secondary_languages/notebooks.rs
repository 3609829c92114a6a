//! A notebook is the Python program that its code cells make.

use serde_json::json;

use super::{notebook, run};
use crate::support::{Course, SUM_PY, assert_contains, assert_verdict, text_of};

#[test]
fn magics_and_stored_outputs_are_no_part_of_the_program() {
    let picture =
        json!([{"output_type": "display_data", "data": {"image/png": "A".repeat(9 << 20)}}]);
    let cells = json!([
        {"cell_type": "markdown", "source": "# Sum"},
        {"cell_type": "code", "source": ["%matplotlib inline\n", "!pip install x\n", "from tools import add"]},
        {"cell_type": "code", "source": "%%bash\necho noise"},
        {"cell_type": "code", "source": "%%capture\nprint('noise')"},
        {"cell_type": "code", "source": "%%time\na, b = map(int, input().split())", "outputs": picture},
        {"cell_type": "raw", "source": "not code"},
        {"cell_type": "code", "source": "display(add(a, b))\na"},
    ]);
    let text = json!({"cells": cells, "nbformat": 4}).to_string();
    let files = [
        ("Week 1.ipynb", &*text),
        ("tools.py", "def add(a, b):\n    return a + b"),
    ];

    assert_verdict(&run(&Course::with_sum(), &files), "AC");
}

#[test]
fn a_future_import_may_stand_in_any_cell() {
    let course = Course::with_sum();
    let future = "from __future__ import (\n    annotations,\n)";
    let sum = "def add(a: Unknown, b): return a + b\ndisplay(add(*map(int, input().split())))";
    for cells in [[future, "import os", sum], ["import os", future, sum]] {
        assert_verdict(&course.submit("sum", "a.ipynb", notebook(&cells)), "AC");
    }

    course.write("b.ipynb", notebook(&["x = 0", &format!("{future}\n1 / x")]));
    let crashed = course.judge(&["run", "sum", "b.ipynb"]);
    crashed.exits(1).says("b.ipynb\", cell 2, line 4");
}

#[test]
fn errors_name_the_cell() {
    let course = Course::with_sum();
    let broken = course.submit("sum", "a.ipynb", notebook(&["x = 1\n\n", "%ls\nx = = 2"]));
    assert_contains(
        text_of(&broken["compiler_messages"]),
        "a.ipynb\", cell 2, line 2",
    );

    course.write("b.ipynb", notebook(&["x = 0", "", "y = 1\ny / x"]));
    let crashed = course.judge(&["run", "sum", "b.ipynb"]);
    crashed.exits(1).says("b.ipynb\", cell 3, line 2");
}

#[test]
fn one_that_cannot_be_run_as_python_is_left_ungraded() {
    let course = Course::with_sum();
    let in_r = json!({"cells": [], "metadata": {"kernelspec": {"language": "R"}}});
    course.write("class/ada/sum.ipynb", in_r.to_string());
    course.write("class/bo/sum.ipynb", &notebook(&[SUM_PY])[..40]);

    let ran = course.judge(&["grade", "class"]);

    ran.says("2 ungraded")
        .says("is a notebook in R")
        .says("cannot be read as a notebook");
}
