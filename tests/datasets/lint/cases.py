"""For each check, golden sets that it must catch, and look-alikes that it must leave alone."""

from datasets.versions.editing import BLANK


def task(question="Who wrote Emma?", answer="Jane Austen", *aliases, **fields):
    given = {"input_text": question, "expected_output": answer, "references": (answer, *aliases)}
    return BLANK.edited(given | fields)


def choice(question="Which is largest?", key="B", options="Mars|Jupiter|Venus"):
    return task(question, key, choices=options.split("|"))


def facts(facts, answer=None):
    return task("What does the report say?", answer or facts.split("<OR>")[0], facts=facts)


CAPITAL = task("What is the capital of Australia?", "Canberra")
LONG = "Which river rises in the Black Forest, passes Vienna and Budapest, and ends in a {}delta?"

CAUGHT = {
    "conflicting_duplicate": [
        [CAPITAL, task("what is the capital of  Australia", "Sydney")],
        [CAPITAL, task("What's the capital city of Australia?", "Sydney")],
        [CAPITAL, task("What is the capital of Austrlia?", "Sydney")],
        [CAPITAL, task("What is Australia's capital?", "Sydney")],
        [task("Who won the cup in 1990?", "Ajax"), task("In 1990, who won the cup?", "Milan")],
        [choice(), choice(options="Jupiter|Mars|Venus")],
    ],
    "duplicate": [
        [CAPITAL, CAPITAL],
        [choice(), choice(key="A", options="Jupiter|Mars|Venus")],
        [task("中国的首都是哪里？", "北京")] * 2,
    ],
    "near_duplicate": [
        [CAPITAL, task("Name the capital city of Australia.", "canberra")],
        [task(LONG.format(""), "Danube"), task(LONG.format("wide "), "The Danube")],
        [choice(), choice(options="Mars|Jupiter|Pluto")],
    ],
    "key_is_no_option": [[choice(key="E")], [choice(key="Jupitre x")], [choice(key="Jupitter")]],
    "repeated_key": [[choice(options="Mars|Jupiter|jupiter.")]],
    "repeated_options": [[choice(options="Mars|Jupiter| Mars")]],
    "answer_in_question": [
        task("Which Jane Austen fan wrote Emma?"),
        task("In which year did the War of 1812 begin?", "1812"),
        task("What is another name for the alligator pear?", "Avocado", "Alligator pear"),
        choice("Which planet do Jupiter's moons orbit?"),
    ],
    "stale_wording": [
        task("Who is the current prime minister of Japan?"),
        task("Who is Brazil's current president?"),
        task("What is the latest version of Python?"),
        task("Who won the cup this year?"),
        task("How many people currently live in Lagos?", "15 million"),
    ],
    "malformed_reference": [
        *(task(answer=a) for a in ("['Austen', 'J. A.']", "nan", "#REF!", "BrontÃ«")),
        task(answer="2024-01-02 00:00:00"),
        task(answer="Answer: Austen"),
        task("When?", "1815.0"),
        task("Which of the following is a planet?", "B"),
    ],
    "wrong_kind_of_reference": [
        task("In what year did Rome fall?", "Odoacer"),
        task("How many legs has a spider?", "Arachnid"),
        task(answer="1815"),
    ],
    "long_reference": [task(answer="word " * 50)],
    "accepted_and_wrong": [task(incorrect_references=["jane austen"])],
    "long_fact": [facts("the board agreed to sell the northern plant before the winter")],
    "bare_number_fact": [facts("12"), facts("twelve staff<OR>12")],
    "fact_not_in_reference": [facts("Leeds<AND>York", "Leeds"), facts("8 sites", "18 sites")],
    "fact_lacks_unit_variants": [
        facts(text) for text in ("$4.2 billion", "42 km", "15%", "2,500,000 shares")
    ],
    "fact_lacks_date_variants": [facts(t) for t in ("March 4, 2021", "4th Mar 2021", "2021-03-04")],
}

LEFT_ALONE = [
    [CAPITAL, task("What is the capital of Austria?", "Vienna")],
    [CAPITAL, task("What is the largest city of Australia?", "Sydney")],
    [task("Capital of Guinea?", "Conakry"), task("Capital of Equatorial Guinea?", "Malabo")],
    [task("What is 7 + 2?", "9"), task("What is 7 - 2?", "5"), task("What is 2 - 7?", "-5")],
    [task("Who won in 1958?", "Brazil"), task("Who won in 1962?", "Brazil")],
    [task("Simplest alkane?", "Methane"), task("Simplest alkene?", "Ethene")],
    [task("Who succeeded Nero?", "Galba"), task("Who was succeeded by Nero?", "Claudius")],
    [choice("Which is a gas giant?"), choice("Which is not a gas giant?", "A")],
    [choice("Which is true?"), choice("Which is true?", options="Yes|No|Both")],
    [task(context="A passage."), task(answer="Eliot", context="Another passage.")],
    choice(options="AA|Aa|aa"),
    task("Which is larger, Mars or Jupiter?", "Jupiter"),
    task("Which art did Emma study?", "Ar"),
    task("What is 5 times 1?", "5"),
    task("What is the unit of electric current?", "Ampere"),
    task("What is the current through a 2 ohm resistor at 4 V?", "2 A"),
    task("Who was the current holder as of 2019?"),
    task('Who sang "Right Now"?'),
    task("A firm currently makes 5 units. What is twice that?", "10"),
    task("Sam read 12 pages this week and 30 before. How many in all?", "42"),
    *(task("What is it?", answer) for answer in ("None", "NA", "[0, 1]", "3.0", "C", "<div>")),
    task("How many legs has a spider?", "Eight"),
    task(answer="word " * 50, facts="word"),
    facts("1815"),
    facts("12 staff"),
    facts("The Hague", "It sits in the Hague."),
    facts("Leeds<AND>York", "Leeds<AND>York"),
    facts("7 continents", "There are seven continents."),
    facts("4.2 billion<OR>4,200 million"),
    facts("15%<OR>fifteen percent"),
    facts("March 4, 2021<OR>2021-03-04"),
    facts("31 February 2021"),
]
