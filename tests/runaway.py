"""Model files that would take endless time or memory, each with the limit that must refuse it."""


def repeated(first, step):
    return "\n".join([f"X0 = {first}", *(f"X{v + 1} = {step.replace('X', f'X{v}')}" for v in range(59))])


RUNAWAY = [
    ('X = __import__("os")', "limited to normal, bernoulli and choice"),
    ("X = 9**9**9", "limit of 1,000 digits"),
    ("X = 9**9**9 * normal()", "limit of 1,000 digits"),
    ("X = 1e999999999", "limit of 1,000 digits"),
    ("X = " + "(" * 10_000 + "1" + ")" * 10_000, "limit of 50"),
    ("X = " + "-" * 10_000 + "1", "limit of 200"),
    ("X = " + ", ".join(["bernoulli(1/2)"] * 60), "limit of 300,000 steps"),
    (repeated("bernoulli(1/2)", "bernoulli(1/2)"), "limit of 1,000,000"),
    (repeated("bernoulli(1/2)", "2*X + bernoulli(1/2)"), "limit of 300,000 steps"),
    (repeated("3", "X*X"), "limit of 1,000 digits"),
    (repeated("3", "(X, X)"), "limit of 200"),
    (repeated("normal()", "1e900*X"), "limit of 10,000 digits"),
]
