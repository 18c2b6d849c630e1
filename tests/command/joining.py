"""Window joins as SQLite computes them, and random streams and queries to ask it about."""

import re
import sqlite3
from collections import namedtuple
from fractions import Fraction

# `where` is spelled as SQLite takes it.
Query = namedtuple("Query", "select streams where window")

# Few values, so that equalities hold often, with neighbors that float32 or a double would merge.
SMALL = [0, 1, 2, 3, -1]
LARGE = [2**24, 2**24 + 1, 2**32, 2**32 + 1, 2**53, 2**53 + 1, -2**53 - 1, 2.0**53, 2**61 + 1]
REAL = [0.1, 0.2, 0.3, 0.1 + 0.2, 0.5, 1.0, 1.5, -0.0, -1.5, 1e-300, 1e300, 2]
EXTREME = [2**63 - 1, 2**63 - 2, -2**63]
TEXT = ["a", "B", "ab", "é", "it's", "a, b", "sensor/hall/north/1", "sensor/hall/north/2"]
VALUES = {"small": SMALL, "large": LARGE, "real": REAL, "text": TEXT,
          "mixed": SMALL[:2] + [0.5, 1.5] + EXTREME + TEXT[:2]}
NUMERIC = ["small", "large", "real"]
RELATIONS = ["=", "=", "=", "!=", "<", "<=", ">", ">="]


def spell(query):
    where = f" where {query.where}" if query.where else ""
    return (f"select {', '.join(query.select)} from {', '.join(query.streams)}{where}"
            f" window {query.window}")


def random_streams(rng, names, arrivals):
    """Each stream's rows, which hold their place among all arrivals as `t`. They come in bursts."""
    streams = {name: [] for name in names}
    name = names[0]
    for t in range(arrivals):
        name = name if rng.random() < 0.3 else rng.choice(names)
        row = {column: None if rng.random() < 0.08 else rng.choice(values)
               for column, values in VALUES.items()}
        streams[name].append({"t": t, **row, "p": rng.choice([0.0, 1.0, 0.5, rng.random()])})
    return streams


def literal(value):
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else repr(value)


def random_test(rng, streams):
    first, second = rng.sample(streams, 2) if rng.random() < 0.9 else [rng.choice(streams)] * 2
    distance = rng.random() < 0.25
    columns = NUMERIC if distance else list(VALUES)
    column = rng.choice(columns)
    other = column if rng.random() < 0.75 else rng.choice(columns)
    sides = [f"{first}.{column}",
             f"{second}.{other}" if rng.random() < 0.8 else literal(rng.choice(VALUES[other]))]
    rng.shuffle(sides)
    if distance:
        bound = rng.choice([0, 1, 2, -1, 0.1, 0.2, 0.5, 2**53])
        sides = rng.sample([f"abs({sides[0]} - {sides[1]})", literal(bound)], 2)
    return f"{sides[0]} {rng.choice(RELATIONS)} {sides[1]}"


def random_condition(rng, streams, tests):
    if tests == 1:
        return random_test(rng, streams)
    left = rng.randrange(1, tests)
    text = (f"{random_condition(rng, streams, left)} {rng.choice(['and', 'and', 'or'])} "
            f"{random_condition(rng, streams, tests - left)}")
    return f"({text})" if rng.random() < 0.5 else text


def random_query(rng, names):
    streams = rng.sample(names, rng.choice([2, 2, 3, 3, 4]))
    select = [f"{name}.t" for name in streams]
    select.insert(rng.randrange(len(select)), f"{rng.choice(streams)}.{rng.choice(list(VALUES))}")
    window = rng.randint(1, {2: 12, 3: 5, 4: 3}[len(streams)])
    return Query(select, streams, random_condition(rng, streams, rng.randint(1, 6)), window)


def load(database, name, rows, window):
    """A tuple is in its window from its time `t` until that of the one that evicts it."""
    database.execute(f"drop table if exists {name}")
    database.execute(f"create table {name} ({', '.join(rows[0])}, evicted)")
    for i, row in enumerate(rows):
        evicted = rows[i + window]["t"] if i + window < len(rows) else float("inf")
        database.execute(f"insert into {name} values ({'?, ' * len(row)}?)",
                         [*row.values(), evicted])


def excess(a, b, bound):
    """The sign of abs(a - b) - bound, where SQLite would round the decimals."""
    if a is None or b is None:
        return None
    if max(abs(a), abs(b)) < 2**52:
        a, b, bound = (Fraction(repr(x)) for x in (a, b, bound))
    return (abs(a - b) > bound) - (abs(a - b) < bound)


def with_excess(where):
    distance, relation, bound = r"abs\((\S+) - ([^\s)]+)\)", r" ([!<>=]+) ", r"(-?[\d.]+)"
    where = re.sub(distance + relation + bound, r"excess(\1, \2, \4) \3 0", where)
    return re.sub(bound + relation + distance, r"0 \2 excess(\3, \4, \1)", where)


def answer(streams, queries, min_probability=0.0):
    """The combinations that were ever in their windows at once, as JSON Lines has them."""
    database = sqlite3.connect(":memory:")
    database.create_function("excess", 3, excess)
    results = []
    for number, query in enumerate(queries, 1):
        names = query.streams
        for name in names:
            load(database, name, streams[name], query.window)
        times = ", ".join(f"{name}.t" for name in names)
        product = " * ".join(f"{name}.p" for name in names)
        together = " and ".join(f"{a}.t < {b}.evicted" for a in names for b in names if a != b)
        for row in database.execute(
                f"select {times}, {', '.join(query.select)}, {product} from {', '.join(names)} "
                f"where {together} and ({with_excess(query.where or '1')}) and {product} >= ?",
                [min_probability]):
            when, values = row[:len(names)], row[len(names):]
            result = {"query": number, **dict(zip([*query.select, "p"], values))}
            results.append(((max(when), number, when), result))
    database.close()
    return [result for _, result in sorted(results, key=lambda pair: pair[0])]
