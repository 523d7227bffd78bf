"""Validation errors, in words that name the field and the cause."""

from pydantic import ValidationError

MOST_PROBLEMS = 3
LONGEST_QUOTE = 40


def explain(error: ValidationError) -> str:
    problems = []
    for problem in error.errors()[:MOST_PROBLEMS]:
        where = ".".join(str(part)[:LONGEST_QUOTE] for part in problem["loc"])
        why = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            why = "There is no such field"
        elif isinstance(problem["input"], str | int | float):
            why += f" (got {problem['input']!r:.{LONGEST_QUOTE}})"
        problems.append(f"{where}: {why}" if where else why)
    return "; ".join(problems)
