"""Everything that is particular to English and to the English Wikipedia. Names are in lower case."""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _names(text: str) -> frozenset[str]:
    return frozenset(" ".join(name.split()) for name in text.split(","))


# Dates and numbers

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
MONTH_NUMBERS = {name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
ORDINAL_SUFFIXES = ("st", "nd", "rd", "th")
DATE_JOINER = "of"
NUMBER_WORDS = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
    "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17,
    "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60,
    "seventy": 70, "eighty": 80, "ninety": 90,
}  # fmt: skip
SCALE_WORDS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
MONEY_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
UNITS = word_set("""
    mm cm m km millimetre millimetres millimeter millimeters centimetre centimetres centimeter centimeters metre metres
    meter meters kilometre kilometres kilometer kilometers inch inches ft foot feet yd yard yards mi mile miles nmi
    m2 m² km2 km² sqft sqmi ha hectare hectares acre acres m3 m³ cc ml litre litres liter liters gallon gallons
    mg g kg gram grams kilogram kilograms oz ounce ounces lb lbs pound pounds ton tons tonne tonnes
    sec second seconds min mins minute minutes hr hrs hour hours day days week weeks month months year years
    mph km/h kph m/s kn knot knots rpm hp bhp shp ihp kw mw gw watt watts kv volts hz khz mhz ghz kb mb gb tb
    °c °f degrees mbar hpa psi % percent
""")

# Values that answer a question or decline to; text that holds these words does not state them.
NON_VALUES = _names("yes, no, true, false, none, n/a, na, nan, null, unknown, tba, tbd, see below, see text, various")

# Sentences and noun phrases

COPULAS = word_set("is are was were")
ARTICLES = word_set("a an the")
DEFINITE_ARTICLE = "the"
CONJUNCTIONS = word_set("and or")
PHRASE_ENDERS = word_set("""
    of in by from for on at to with within without as about near between among along across around into through during
    since until after before under over against off outside who whom whose which that where when while but
    located situated based born known best named called founded formed established created written directed produced
    published released developed designed built made owned operated used found held set starring featuring serving
    playing living currently originally
""")

# Web pages

NAVIGATION_NAMES = word_set("""
    nav navi navbar navigation menu menus menubar submenu megamenu dropdown breadcrumb breadcrumbs crumbs tabs
    toolbar topbar masthead footer foot header pager pagination paging toc social share sharing login quicklinks
""")
SIDEBAR_NAMES = word_set("sidebar widget blogroll related comments comment commentlist meta byline ad ads")
TAG_CLOUD_NAMES = word_set("tags tagcloud cloud taglist catlinks keywords")
REFERENCE_NAMES = word_set("references reflist refbegin footnotes citations")
"""These four hold words of class names and ids."""
NAVIGATION_COMPOUND = re.compile(r"^(?:nav(?!al|y|box)|menu|footer)|(?:nav|menu|footer)$")
LAYOUT_STATE_NAMES = word_set("has with without no content category")
"""A name with one of these, such as "has-sidebar", is about the page and not the element."""
CONTENT_NAMES = word_set("entry-content post-content post-body article-body article-content")
NUMBER_COMPANIONS = frozenset({*MONTH_NUMBERS, *ORDINAL_SUFFIXES, *UNITS, *SCALE_WORDS, "am", "pm", "us", "usd", "pp"})
REFERENCE_HEADINGS = _names("references, footnotes, citations, works cited, further reading, external links")
SITE_PHRASES = _names("""
    home, homepage, home page, about, about us, contact, contact us, contacts, help, faq, faqs, login, log in, sign in,
    sign up, signup, log out, logout, register, my account, search, privacy, privacy policy, terms, terms of use,
    terms of service, terms and conditions, terms & conditions, sitemap, site map, advertise, subscribe, newsletter,
    rss, blog, forum, forums, careers, feedback, support, next, previous, prev, more, read more, share, print, email,
    tweet, tweet this, share this, reply, see all, view all, edit, cart, checkout
""")
"""What a site calls its own pages and buttons."""
SPAM_WORDS = word_set("viagra cialis levitra porn xxx casino payday escorts cheap")


def singular(phrase: str) -> str:
    """A guess that only has to give a noun and its regular plural the same form."""
    if len(phrase) < 4 or not phrase.endswith("s") or phrase.endswith("ss"):
        return phrase
    return phrase[:-3] + "y" if phrase.endswith("ies") else phrase[: -2 if phrase.endswith("oes") else -1]


# Wikipedia: sections

SOURCE_HEADINGS = _names("""
    references, notes, footnotes, citations, sources, notes and references, references and notes, works cited,
    further reading, external links, external link, links, literature
""")
CLOSING_HEADINGS = SOURCE_HEADINGS | {"see also"}
"""An article's prose ends at the first of these."""

# Wikipedia: infoboxes

INFOBOX_ALIASES = {
    **dict.fromkeys(
        _names("taxobox, automatic taxobox, speciesbox, subspeciesbox, infraspeciesbox, hybridbox, virusbox"), "taxobox"
    ),
    "chembox": "chembox",
    "drugbox": "drug",
    "geobox": "geobox",
    "starbox": "star",
    "planetbox": "planet",
}
"""Infoboxes that lack the word, by how their names begin, each with its class."""
INFOBOX_NAME = re.compile(
    rf"infobox\b[ -]*(?P<after>.*)|(?P<alias>{'|'.join(sorted(INFOBOX_ALIASES))})\b|(?P<before>.+?)[ /-]?infobox\b"
)
INFOBOX_PART = re.compile(r"/.*| (?:begin|start|end|image|career|characteristics|class overview|type)$")
"""What follows the class in the names of an infobox that is spread over several templates."""
LAYOUT_PARAMETER = re.compile(
    r"""
    # anywhere in the name
    (?<!pilgr)image|caption|pushpin|locmap|bgcolo|footnote|(?:map|frame)size|logo(?!s)|coord(?!inator)|signature
    | screenshot|^img|italic_title
    # its last word
    | (?:^|_)alt\d*$ | updated?$ | (?<!hair)(?<!eye)(?<!hair_)(?<!eye_)colou?r(?:\d*|_text)$
    # any of its words
    | (?:^|_)(?:img|photo|picture|pic|map|upright|icon|px|refs?|references|embed|embedded|module|css)\d*(?:_|$)
    | (?:^|_)(?:flag|seal|shield|cover|badge|crest|symbol|font|text|title|header|label|box|border)
      _?(?:size|width|style|link|align|position|border)
    # the whole name: switches, a team's kit, coordinates
    | ^(?:cover|background|landscape|align|float|border|bg|fg|child|nocat|collapsible|hide_header|unit_pref|auto
      |section\d+|(?:ship_)?flag(?:_[ps]\d+)?|(?:body|above|below|data)(?:style|class))$
    | ^(?:(?:left|right)arm\d*|(?:body|shorts|socks)\d|pattern_\w+)$
    | ^(?:dot_[xy]|(?:lat|long?)_?(?:[dms]|deg|min|sec|dir|ns|ew|degrees|minutes|seconds|direction|g?itude)?)$
    """,
    re.VERBOSE,
)
"""Parameters that say how an infobox looks, or where its facts come from."""
INFOBOXES_NAMING_THEIR_CLASS = _names("geobox")
"""As in {{Geobox|River|...}}."""
SPECIES_NAMES = {"binomial": ("genus", "species"), "trinomial": ("genus", "species", "subspecies")}
"""What a taxobox states, and the parts that a speciesbox builds it from."""
EMPTY_VALUES = _names("n/a, tba, tbd, unknown")

# Wikipedia: templates, by what they show

SILENT_TEMPLATE = re.compile(
    r"""
    # sources and notes
    cite|harv|sfn|efn|ref(?:n|list|\ |$)|note|london\ ?gazette|inflation|(?:r|rp|gr|fn|sup|webarchive|nrisref)$
    # editors' remarks
    | citation\ needed|expand|merge|(?:multiple|article)\ issues|afc\ |user$
    | (?:cn|fact|dead\ link|clarify|when|who|which|where|by\ whom|dubious|update|page\ needed)$
    # pronunciations, and what is worked out from other values
    | ipa|pron|respell|audio|listen|coor|post-?nom|(?:api|age|age\ in.*|winning\ percentage)$
    # icons
    | flag\ ?icon|flagdeco|legend|rating|medal|colou?r\ ?(?:box|sample)|.*(?:\ flag|icon|shield)$
    | (?:increase|decrease|steady|profit|loss|gain|kia|pow|wia|dagger|goal|yel|shipboxflag|rint|ric)$
    # pointers to other pages
    | redirect|other\ ?uses|distinguish|portal|wik[ti]|s-[a-z]{2}
    | (?:main|see\ ?also|about|for|further|details|dablink|hatnote)$
    # boxes that are not infoboxes
    | (?:multiple|double|triple|wide)\ image|location\ map|track\ ?list|tree\ list|extra\ |external\ |navbox|campaignbox
    | .*(?:quote|sidebar)|(?:persondata|album\ ratings|singles)$
    # layout, and instructions to the wiki
    | \#|(?:0|-|clear|anchor|defaultsort|displaytitle|short\ description)$
    """,
    re.VERBOSE,
)
"""Templates that add nothing to a sentence or a value, by how their names begin."""
FIXED_TEMPLATES = {
    **dict.fromkeys(_names("ndash, en dash, --"), "–"),
    **dict.fromkeys(_names("snd, spnd, snds, spaced ndash, spaced en dash, dash"), " – "),
    **dict.fromkeys(_names("mdash, em dash"), "—"),
    **dict.fromkeys(_names("nbsp, sp, space, spaces, thinsp"), " "),
    **dict.fromkeys(_names("break, br, ·, •, dot, middot, bull, *, ·w, •w, ·wrap, •wrap"), "<br>"),
    **dict.fromkeys(_names("usa, us, united states, film us, filmus"), "United States"),
    **dict.fromkeys(_names("uk, gbr, film uk, filmuk"), "United Kingdom"),
    "'": "&#39;", "`": "&#39;", "'s": "&#39;s", "' \"": "&#39;\"", "!": "|", "=": "=", "okina": "ʻ", "nbhyph": "-",
    "arg": "Argentina", "aus": "Australia", "aut": "Austria", "bel": "Belgium", "bra": "Brazil", "can": "Canada",
    "chn": "China", "den": "Denmark", "deu": "Germany", "eng": "England", "esp": "Spain", "fin": "Finland",
    "fra": "France", "ger": "Germany", "gre": "Greece", "ind": "India", "irl": "Ireland", "irn": "Iran",
    "isr": "Israel", "ita": "Italy", "jpn": "Japan", "kor": "South Korea", "mex": "Mexico", "ned": "Netherlands",
    "nld": "Netherlands", "nor": "Norway", "nzl": "New Zealand", "pak": "Pakistan", "phi": "Philippines",
    "pol": "Poland", "por": "Portugal", "rou": "Romania", "rsa": "South Africa", "rus": "Russia", "sco": "Scotland",
    "srb": "Serbia", "sui": "Switzerland", "swe": "Sweden", "tur": "Turkey", "ukr": "Ukraine", "wal": "Wales",
}  # fmt: skip
PATTERN_TEMPLATES = {
    **dict.fromkeys(
        _names("""
            nowrap, nobr, nobreak, small, smaller, big, larger, large, huge, center, centre, sic, abbr, tooltip, em,
            strong, smallcaps, sc, unicode, polytonic, iast, nastaliq, noitalic, nobold, nihongo, nihongo2, marriage,
            flag, flagu, flagcountry, flag country, url, official url, nts, ill, interlanguage link, math, mvar, sub,
            nbay, ye, ntsp, oldstyledateny
        """),
        "{0}",
    ),
    **dict.fromkeys(_names("sort, color, colour, nihongo3"), "{1}"),
    **dict.fromkeys(_names("sortname, ship, jct, jcon, oldstyledate"), "{0} {1}"),
    **dict.fromkeys(_names("circa, c., ca"), "c. {0}"),
    **dict.fromkeys(_names("us$, usd"), "US${0}"),
    **dict.fromkeys(_names("city-state, city state, uscity"), "{0}, {1}"),
    **dict.fromkeys(_names("fossil range, fossilrange, geological range"), "{0}–{1}"),
    **dict.fromkeys(_names("sclass, sclass-, sclass2, sclass2-"), "{0}-class {1}"),
    **{prefix: prefix.upper() + " {0}" for prefix in word_set("uss hms hmas hmcs hmnzs sms ss mv rms usns usat uscgc")},
    "gbp": "£{0}", "inr": "₹{0}", "inrconvert": "₹{0}", "e": "×10^{0}",
    "ma": "{0} million years ago", "oldstyledatedy": "{0}, {1}",
    "floruit": "fl. {0}", "isbn": "ISBN {0}", "bibleverse": "{0} {1} {2}", "ushr": "{0} {1}",
}  # fmt: skip
"""What a template shows, given its first three unnamed arguments."""
BARE_TEMPLATES = {"circa": "c.", "c.": "c.", "floruit": "fl.", "us$": "US$", "usd": "US$", "gbp": "£", "inr": "₹"}
"""What some of those show when given none."""
LAST_ARGUMENT_TEMPLATES = _names("lang, transl, transliteration, script, resize, longitem, rtl-lang")
LANGUAGE_TEMPLATE_PREFIX = "lang-"
LIST_TEMPLATE = re.compile(r".*(?<!a)list$|.* separated entries$|ubl$")
COLUMNS_TEMPLATE = re.compile(r"col(?:umn)?s?\b|div col")
RELEASE_TEMPLATES = _names("vgrelease, vgrelease new, video game release, vgr")
"""These take regions and dates in turn, or dates named by region."""
DATE_TEMPLATE = re.compile(
    r"(?:birth|death|start|end|film|release)[ -]?(?:date|year).*|(?:bda|dda|b-da|d-da|dob|dts|date)$"
)
DAY_FIRST_PARAMETER = "df"
DATED_TEMPLATES = {"as of": "As of", "asof": "As of"}
"""Templates that put words before a date."""
QUANTITY_TEMPLATES = _names("convert, cvt, convert/spell")
CONVERSION_TEMPLATE = re.compile(r"(?:pop density )?(\w+) to \w+$")
"""As in {{km to mi|410}}."""
VALUE_TEMPLATES = _names("val")
UNIT_PARAMETERS = ("u", "ul")
CHINESE_TEMPLATE = re.compile(r"zh(?:-[cstpw]+)?$")
"""These name each argument after its script."""
RANGE_WORDS = {
    "to": " to ", "to(-)": " to ", "and": " and ", "and(-)": " and ", "or": " or ", "by": " by ", "x": " × ",
    "×": " × ", "-": "–", "–": "–", "+/-": " ± ",
}  # fmt: skip
UNIT_SPELLINGS = {
    "C": "°C", "F": "°F", "sqmi": "sq mi", "sqft": "sq ft", "sqkm": "km2", "cuft": "cu ft", "acre": "acres",
    "kmh": "km/h", "LT": "long tons", "ST": "short tons", "MT": "t",
}  # fmt: skip
"""Unit codes that prose writes another way."""
MEASURE_TEMPLATES = _names("height, weight")
"""These name each argument after its unit."""
MEASURE_UNITS = word_set("m cm ft in kg st lb")
FRACTION_TEMPLATES = _names("frac, sfrac, fraction")
DURATION_TEMPLATES = _names("duration")
TITLE_TEMPLATES = _names("pagename, pagenamebase, basepagename, fullpagename")
PRONUNCIATION_WORDS = word_set("pronounced pronunciation ipa")
"""Words that are left dangling when a pronunciation is dropped."""


def spell_date(year: str, month: int = 0, day: int = 0, day_first: bool = False) -> str:
    if not month:
        return year
    name = MONTHS[month - 1].title()
    if not day:
        return f"{name} {year}"
    return f"{day} {name} {year}" if day_first else f"{name} {day}, {year}"
