import csv
from collections import Counter
from importlib.resources import files

from frus_threats.corpus.actors import actor_rows, actors, ccode, dated_entries
from frus_threats.corpus.word_lists import name_table
from frus_threats.tables import TABLES


def years_of(first, last):
    return range(int(first), int(last) + 1)


def test_every_member_of_the_state_system_is_one_actor_in_each_of_its_years():
    members = csv.DictReader((files("frus_threats") / "corpus/names/cow-states.csv").read_text().splitlines())
    listed = {(int(row["ccode"]), year) for row in members for year in years_of(row["first_year"], row["last_year"])}
    coded = [era for era in actor_rows() if era.ccode]
    ours = Counter((era.ccode, year) for era in coded for year in years_of(era.first_year, era.last_year))
    assert ours == Counter(listed - {(678, 1990)})  # Yemen has one code in 1990, that of the united state.


def test_codes_go_by_year():
    assert [ccode("Republic of China", year) for year in (1911, 1912, 1948, 1949)] == [None, 710, 710, 713]
    assert [ccode(actor, 1960) for actor in ("West Germany", "Germany", "NATO")] == [260, None, None]
    assert ccode("France", 2024) == 220


def test_rows_are_those_of_the_declared_table():
    assert list(actor_rows()[0]._fields) == TABLES["actors"].column_names
    assert {era.actor for era in actor_rows()} == set(actors())


def test_the_rules_name_only_actors():
    table = name_table("actors")
    named = {*table["own_name"], *name_table("office_holders")["foreign"]}
    for actor, others in (*table["eras"].items(), *table["recognized"].items()):
        named |= {actor, *(other for other, _ in dated_entries(others))}
    assert named <= set(actors())
