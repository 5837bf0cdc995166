"""Word lists. They are English, but for the negations, yes and no."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(table: str) -> dict[str, str]:
    """Groups are split by commas. Every word in a group stands for the first."""
    groups = (group.split() for group in table.split(","))
    return {word: group[0] for group in groups for word in group}


FUNCTION_WORDS = words(
    "the an of in on at to for from by with as into onto and or but is are was were be been being "
    "am it its this that these those there their they them he she his her him we our you your "
    "i me my who whom whose which what when where why how do does did has have had having will "
    "would can could shall should might must so than then also such about around approximately "
    "roughly circa during within via per if while each some any very just called named known"
)
TITLES = words("sir dame lord lady mr mrs ms miss dr doctor professor prof president general")
FOREIGN_NEGATIONS = words(
    "non nicht kein keine keineswegs pas jamais não nunca niet geen inte ikke ei nie není nije "
    "nem nu tidak bukan değil değildir không δεν όχι не нет ні לא אינה אינו ليس ليست نیست نہیں "
    "नहीं নয় இல்லை அல்ல 不 没 非"
)
NEGATIONS = FOREIGN_NEGATIONS | words(
    "not no never neither nor cannot isnt arent wasnt werent doesnt dont didnt cant couldnt wont "
    "wouldnt shouldnt mustnt hasnt havent hadnt aint"
)
YES = words(
    "yes true correct yeah yep oui vrai ja wahr richtig sí sì verdadero sim tak ano evet kyllä "
    "igen да верно 是 是的 对 對 正确 はい 네 예 हाँ نعم"
)
NO = words(
    "no false incorrect untrue wrong nope non faux nein falsch falso não nee nej nei nie hayır ei "
    "nem нет неверно 否 不 不是 不对 错 错误 いいえ 아니요 아니오 नहीं لا"
)
OR = words("or ou oder 或 или")
MONTHS = _spellings(
    "january jan, february feb, march mar, april apr, may, june jun, july jul, august aug, "
    "september sep sept, october oct, november nov, december dec"
)
ORDINALS = {
    word: str(place)
    for place, word in enumerate(
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
        "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth "
        "twentieth".split(),
        1,
    )
} | {
    "thirtieth": "30",
    "twice": "2",
    "thrice": "3",
    "dozen": "12",
    "half": "0.5",
    "nil": "0",
    "nought": "0",
}
SHORT_FORMS = _spellings(
    "saint st, mount mt, boulevard blvd, avenue ave, road rd, fort ft, junior jr jnr, "
    "senior sr snr, company co, corporation corp, limited ltd, versus vs, television tv, "
    "grey gray, aluminium aluminum, okay ok, film movie, usa us, britain british, france french, "
    "spain spanish, italy italian, germany german, denmark danish, netherlands dutch holland, "
    "greece greek, switzerland swiss, sweden swedish, norway norwegian, finland finnish, "
    "ireland irish, scotland scottish, wales welsh, england english, portugal portuguese, "
    "belgium belgian, china chinese, canada canadian, mexico mexican, hungary hungarian, "
    "india indian, russia russian, egypt egyptian, australia australian, austria austrian, "
    "japan japanese, brazil brazilian, israel israeli, peru peruvian, thailand thai"
)
NICKNAMES = _spellings(
    "william bill billy will willie, robert bob bobby rob robbie, richard dick rick ricky, "
    "james jim jimmy jamie, john jack johnny jon, edward ed eddie ted teddy, michael mike mick, "
    "thomas tom tommy, anthony tony, joseph joe joey, charles charlie chuck, henry harry hank, "
    "elizabeth liz beth betty, margaret maggie peggy meg, katherine kate katie kathleen catherine, "
    "andrew andy drew, david dave, stephen steve steven, nicholas nick, lawrence larry, "
    "francis frank, gerald jerry, eugene gene, rebecca becky, susan sue, jacob jake"
)
# A unit's first word names it; a line is a dimension.
_UNITS = """
km kilometre kilometer kms, m metre meter, cm centimetre centimeter, mm millimetre millimeter, \
nm nanometre nanometer, μm micrometre micrometer micron, mile mi, ft foot feet, inch inches, \
yard yd, au, lightyear ly, parsec
kg kilogram kilo kilogramme kgs, g gram gramme, mg milligram, μg mcg microgram ug, \
lb pound lbs, oz ounce, tonne ton t, stone
second sec s, ms millisecond, minute min, hour hr h, day, week wk, month, year yr, decade, \
century centuries
l litre liter, ml millilitre milliliter cc, gallon gal, pint, quart, cup, tsp teaspoon, \
tbsp tablespoon
°, celsius c centigrade, fahrenheit f, kelvin k, radian rad
$ dollar usd, € euro eur, £ gbp, ¥ yen jpy, cent, pence, rupee inr, yuan, chf franc
mph, kph kmh kmph, mps, mpss, knot
byte, bit, kb kilobyte, mb megabyte, gb gigabyte, tb terabyte, kbps kbit, mbps mbit, gbps gbit
hz hertz, khz kilohertz, mhz megahertz, ghz gigahertz
w watt, kw kilowatt, mw megawatt, gw gigawatt, hp horsepower, kwh, mwh, j joule, kj kilojoule, \
cal calorie, kcal kilocalorie, ev, v volt, kv kilovolt, mv millivolt, amp ampere, ma milliamp, \
ohm ω, n newton, kn kilonewton
pa pascal, kpa kilopascal, mpa, hpa, bar, psi, atm atmosphere, mmhg
acre, hectare ha, m^2 m2, km^2 km2, cm^2 cm2, ft^2, mi^2, m^3 m3, cm^3 cm3
bc bce, ad ce
am, pm
%, ppm, ‰
db decibel, rpm
mol mole, mmol millimole
米, 里, 克, 斤, 秒, 天, 年, 元
"""
UNITS = {
    word + plural: unit
    for plural in ("s", "")
    for line in _UNITS.strip().splitlines()
    for word, unit in _spellings(line).items()
    if not plural or len(word) > 1
}
DIMENSIONS = {
    unit: place
    for place, line in enumerate(_UNITS.strip().splitlines())
    for unit in _spellings(line).values()
}
_COMPATIBLE = ({"lb", "£"}, {"°", "celsius"}, {"°", "fahrenheit"}, {"°", "kelvin"})
OPPOSITES = [
    words(group)
    for group in (
        "north south east west, northern southern eastern western, left right, up down, "
        "before after, above below, over under, more less, more fewer, most least, true false, "
        "increase decrease, increase reduce, rise fall, higher lower, raise lower, high low, "
        "larger smaller, longer shorter, faster slower, maximum minimum, positive negative, "
        "upper lower, inner outer, inside outside, internal external, import export, win lose, "
        "won lost, always never, all none, hot cold, male female, major minor, odd even, "
        "first last, open closed, allowed forbidden prohibited, required optional, "
        "include exclude, "
        "enable disable, accept reject, buy sell, profit loss, attract repel, expand contract, "
        "greater less, greater smaller, much little, grant deny, rise decline, increase cut, "
        "beat lost, defeated lost, bigger smaller, heavier lighter, older younger, gain lose, "
        "taller shorter, hotter colder, stronger weaker, directly inversely, absorb release, "
        "precede follow, clockwise anticlockwise, clockwise counterclockwise, double halve, "
        "with without, early late, old new, < >, ≤ ≥, <= >=, monday tuesday wednesday thursday "
        "friday saturday sunday"
    ).split(",")
]


def same_unit(one: str, other: str) -> bool:
    return one == other or {one, other} in _COMPATIBLE
