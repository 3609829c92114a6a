"""Whole classes and large courses."""

from __future__ import annotations

from typing import Iterator

from harness import Bench, duration, medians, row
from overhead import SUM

# Each is made distinct by the student's number, in its code and not only in a comment.
PROGRAMS = {
    "sum.c": f"int student = NUMBER;\n{SUM}",
    "sum.cpp": "#include <bits/stdc++.h>\nusing namespace std;\nint student = NUMBER;\n"
    "int main() { vector<long> v(2); cin >> v[0] >> v[1]; cout << accumulate(v.begin(), v.end(), 0L) << endl; }\n",
    "Main.java": "import java.util.*;\npublic class Main { static int student = NUMBER; public static void main(String[] a) {\n"
    "Scanner in = new Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }\n",
    "sum.py": "student = NUMBER\nprint(sum(map(int, input().split())))\n",
}
# Of a small group and of a large one: its size, and a number within it.
MEMBERS = [(size, number) for size in (100, 1000) for number in range(size)]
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


def mixed_class(bench: Bench) -> Iterator[str]:
    bench.sum_tests("problems/sum/tests", 20)
    for number, (name, source) in enumerate(list(PROGRAMS.items()) * 15):
        bench.write(f"class/student-{number}/{name}", source.replace("NUMBER", str(number)))
    shell, cold, again = medians(
        bench.rounds,
        lambda: bench.run("sh", "-c", SHELL_LOOP),
        lambda: bench.judge("grade", "class", cold=True),
        lambda: bench.judge("grade", "class"),
    )
    assert bench.judge("grade", "class").output.count(b"AC 100") == 60
    gain, share = shell.seconds / cold.seconds, again.seconds / cold.seconds
    work, baseline = "60 students in four languages, 20 tests, cold cache", f"shell loop, {duration(shell.seconds)}"
    yield row(work, cold.seconds, baseline, f"{gain:.1f}x faster", "at least 3x", gain >= 3)
    yield row("Regrading them unchanged", again.seconds, "the cold time", f"{share:.2%}", "at most 2%", share <= 0.02)


def many_students(bench: Bench) -> Iterator[str]:
    """Distinct shell scripts, a third of them wrong, so that the time is the judge's and not a compiler's."""
    bench.write("judge.toml", '[languages.shell]\nextensions = ["sh"]\nrun = "sh {main}"\n')
    for letter in "abcdefghijkl":
        bench.sum_tests(f"problems/sum-{letter}/tests", 3)
        for size, number in MEMBERS:
            script = f"id={letter}{number}\nread a b\necho $((a + b + {int(number % 3 == 0)}))\n"
            bench.write(f"class-{size}/student-{number}/sum-{letter}.sh", script)
    small, large = medians(
        bench.rounds,
        lambda: bench.judge("grade", "class-100", "--out=small", cold=True),
        lambda: bench.judge("grade", "class-1000", "--out=large", cold=True, weigh=True),
    )
    cost = large.seconds / small.seconds
    result, met = f"{cost:.1f}x, {large.peak_mib:.0f} MiB", cost <= 11 and large.peak_mib < 256
    baseline = f"100 students, {duration(small.seconds)}"
    yield row("1,000 students on 12 problems of 3 tests", large.seconds, baseline, result, "at most 11x, 256 MiB", met)


def many_problems(bench: Bench) -> Iterator[str]:
    for size, number in MEMBERS:
        bench.write(f"course-{size}/problems/p{number}/problem.toml", f'title = "Problem {number}"\n')
        bench.sum_tests(f"course-{size}/problems/p{number}/tests", 3)
    small, large = medians(
        bench.rounds * 3,
        lambda: bench.judge("-C", "course-100", "list"),
        lambda: bench.judge("-C", "course-1000", "list"),
    )
    cost, baseline = large.seconds / small.seconds, f"100 problems, {duration(small.seconds)}"
    yield row("Listing 1,000 problems", large.seconds, baseline, f"{cost:.1f}x", "at most 11x", cost <= 11)
