"""Grading whole classes: an ordinary one in four languages, and a very large one."""

from __future__ import annotations

from functools import partial
from typing import Iterator

from benchmark import Benchmark, Workload
from course import SUM_IN_C, Course
from judge import Judge
from measuring import Measurement, measure_by_turns
from table import Row, duration

MIXED_STUDENTS = 60
MIXED_TESTS = 20
LEAST_GAIN_OVER_SHELL = 5
MOST_SHARE_FOR_REGRADING = 0.02

SMALL_CLASS = 100
LARGE_CLASS = 1000
PROBLEM_LETTERS = "abcdefghijkl"
TESTS_PER_PROBLEM = 3
MOST_COST_OF_LARGE_CLASS = 11
MOST_MEMORY_MIB = 256

# NUMBER stands for the student's number. It is in the code and not in a comment, so that all programs differ.
PROGRAMS = {
    "sum.c": f"int student = NUMBER;\n{SUM_IN_C}",
    "sum.cpp": """#include <bits/stdc++.h>
using namespace std;
int student = NUMBER;
int main() { vector<long> v(2); cin >> v[0] >> v[1]; cout << accumulate(v.begin(), v.end(), 0L) << endl; }
""",
    "Main.java": """import java.util.*;
public class Main { static int student = NUMBER; public static void main(String[] a) {
Scanner in = new Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }
""",
    "sum.py": "student = NUMBER\nprint(sum(map(int, input().split())))\n",
}

# How a teacher would grade the class without a judge.
SHELL_LOOP = """
for student in class/*; do
    case "$(ls "$student")" in
    *.c) gcc -O2 -std=gnu17 "$student"/*.c -o program -lm && run=./program ;;
    *.cpp) g++ -O2 -std=gnu++2a "$student"/*.cpp -o program && run=./program ;;
    *.java) javac -d classes "$student"/*.java && run="java -cp classes Main" ;;
    *.py) run="python3 $student/sum.py" ;;
    esac
    for input in problems/sum/tests/*.in; do
        $run <"$input" >printed && diff printed "${input%.in}.out" || exit 1
    done
done
"""


def prepare_mixed_class(course: Course) -> None:
    course.write_sum_tests("problems/sum/tests", MIXED_TESTS)
    files = list(PROGRAMS)
    for student in range(MIXED_STUDENTS):
        file = files[student % len(files)]
        course.write(f"class/student-{student}/{file}", PROGRAMS[file].replace("NUMBER", str(student)))


def grade_mixed_class(judge: Judge) -> Measurement:
    return judge.grade_correct_class(MIXED_STUDENTS, judge.out_flag("results"))


def grade_mixed_class_uncached(judge: Judge) -> Measurement:
    judge.empty_cache()
    return grade_mixed_class(judge)


FIRST_GRADING = Workload(
    f"{MIXED_STUDENTS} students in four languages, {MIXED_TESTS} tests, cold cache", grade_mixed_class_uncached
)
REGRADING = Workload("Regrading them unchanged", grade_mixed_class, turns_per_round=11, needs_warm_up=True)


def mixed_class_against_shell(judge: Judge, rounds: int) -> Iterator[Row]:
    # Each first grading fills the cache for the one regrading that follows it.
    shell, first, again = measure_by_turns(
        rounds,
        partial(judge.course.run, "sh", "-c", SHELL_LOOP),
        partial(FIRST_GRADING.measure, judge),
        partial(REGRADING.measure, judge),
    )
    gain = shell.seconds / first.seconds
    yield Row(
        work=FIRST_GRADING.title,
        measured=duration(first.seconds),
        baseline=f"shell loop, {duration(shell.seconds)}",
        result=f"{gain:.1f}x faster",
        target=f"at least {LEAST_GAIN_OVER_SHELL}x",
        target_is_met=gain >= LEAST_GAIN_OVER_SHELL,
    )
    share = again.seconds / first.seconds
    yield Row(
        work=REGRADING.title,
        measured=duration(again.seconds),
        baseline="the cold time",
        result=f"{share:.2%}",
        target=f"at most {MOST_SHARE_FOR_REGRADING:.0%}",
        target_is_met=share <= MOST_SHARE_FOR_REGRADING,
    )


MIXED_CLASS = Benchmark(prepare_mixed_class, [FIRST_GRADING, REGRADING], mixed_class_against_shell)


def shell_solution(letter: str, student: int) -> str:
    """A script that nobody else hands in. Every third student's is wrong."""
    error = 1 if student % 3 == 0 else 0
    return f"id={letter}{student}\nread a b\necho $((a + b + {error}))\n"


def prepare_many_students(course: Course) -> None:
    # The students hand in shell scripts, so that the time is the judge's and not a compiler's.
    course.write("judge.toml", '[languages.shell]\nextensions = ["sh"]\nrun = "sh {main}"\n')
    for letter in PROBLEM_LETTERS:
        course.write_sum_tests(f"problems/sum-{letter}/tests", TESTS_PER_PROBLEM)
        for size in (SMALL_CLASS, LARGE_CLASS):
            for student in range(size):
                course.write(f"class-{size}/student-{student}/sum-{letter}.sh", shell_solution(letter, student))


def grade_small_class(judge: Judge) -> Measurement:
    judge.empty_cache()
    return judge.run("grade", f"class-{SMALL_CLASS}", judge.out_flag("small"))


def grade_large_class(judge: Judge) -> Measurement:
    judge.empty_cache()
    return judge.run_measuring_memory("grade", f"class-{LARGE_CLASS}", judge.out_flag("large"))


def title_for_class_of(size: int) -> str:
    return f"{size:,} students on {len(PROBLEM_LETTERS)} problems of {TESTS_PER_PROBLEM} tests"


SMALL_GRADING = Workload(title_for_class_of(SMALL_CLASS), grade_small_class)
LARGE_GRADING = Workload(title_for_class_of(LARGE_CLASS), grade_large_class)


def large_class_against_small(judge: Judge, rounds: int) -> Iterator[Row]:
    small, large = measure_by_turns(
        rounds, partial(SMALL_GRADING.measure, judge), partial(LARGE_GRADING.measure, judge)
    )
    yield row_for_large_class(LARGE_GRADING.title, small, large)


def row_for_large_class(title: str, small: Measurement, large: Measurement) -> Row:
    cost = large.seconds / small.seconds
    return Row(
        work=title,
        measured=duration(large.seconds),
        baseline=f"{SMALL_CLASS} students, {duration(small.seconds)}",
        result=f"{cost:.1f}x, {large.peak_mib:.0f} MiB",
        target=f"at most {MOST_COST_OF_LARGE_CLASS}x, {MOST_MEMORY_MIB} MiB",
        target_is_met=cost <= MOST_COST_OF_LARGE_CLASS and large.peak_mib < MOST_MEMORY_MIB,
    )


MANY_STUDENTS = Benchmark(prepare_many_students, [SMALL_GRADING, LARGE_GRADING], large_class_against_small)
