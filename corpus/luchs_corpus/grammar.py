"""The English words that decide what a sentence asserts, in lower case."""

from luchs_corpus.english import word_set

BE = word_set("be am is are was were been being 's 're 'm ’s ’re ’m")
IMPLIED_RELATION = "is"
"""That of an appositive."""
AUXILIARIES = BE | word_set("have has had having 've 'd do does did")
NEGATIONS = word_set("not n't n’t nt never neither nor")
QUANTIFIERS = word_set("no any every each few neither none nobody nothing anyone anybody anything everyone everything")
"""A clause that describes a noun with one of these asserts nothing."""
CONDITIONS = word_set("if unless whether lest provided providing assuming")
CONDITIONS_OF_TWO_WORDS = {("long", "as"), ("in", "case"), ("on", "condition")}
TIMES = word_set("when whenever once until before after")
"""These open a condition too, in a sentence about the future."""
FUTURE = word_set("will shall 'll ’ll wo")
DENIALS = NEGATIONS | word_set("no none nobody nothing few rarely seldom hardly scarcely without except")
"""Whatever follows one of these may be denied along with it."""
HEDGES = word_set("""
    allegedly reportedly supposedly purportedly reputedly apparently seemingly ostensibly presumably arguably perhaps
    maybe possibly probably hopefully ideally theoretically hypothetically wrongly falsely mistakenly erroneously
""")
WANTING = word_set("want wants wanted need needs needed seek seeks sought seeking looking lack lacks lacked")
"""The object of one of these need not exist."""
CLAIMS = word_set("""
    claim claims report reports rumour rumours rumor rumors allegation allegations belief idea notion theory myth
    suggestion suggestions speculation fear fears hope hopes evidence proof possibility chance accusation accusations
""")
"""Nouns that report the clause after them."""
NOMINATIVES = word_set("i he she we they")
SOURCES = word_set("according")
SUBORDINATORS = CONDITIONS | word_set("that because although though while whereas")
RELATIVES = word_set("who whom which that whose where when")
INDEFINITE = word_set("a an one")
CONNECTIVES = word_set(
    "however also thus therefore moreover furthermore meanwhile nevertheless indeed then so yet still"
)
"""Adverbs that tie a sentence to the last, and say nothing by themselves."""
DISTRIBUTING = word_set("and")
"""What is said of phrases that this joins is said of each."""
CONTRASTING = word_set("but yet")
COLLECTIVE = word_set("between among amongst together both other another")
"""With one of these, it is said only of all of them together."""
PARTITIVE, COMPLEMENTISER, ALTERNATIVE, COMPARING, INSTEAD = "of", "that", "or", "than", "instead"
NOT_ONLY = word_set("only just merely")
"""After "not", these deny nothing."""
REPORTING = word_set("""
    say says said tell tells told add adds added claim claims claimed allege alleges alleged argue argues argued
    believe believes believed think thinks thought note notes noted report reports reported explain explains explained
    write writes wrote insist insists insisted warn warns warned state states stated suggest suggests suggested
    predict predicts predicted recall recalls recalled declare declares declared contend contends contended
    assert asserts asserted maintain maintains maintained admit admits admitted estimate estimates estimated
    complain complains complained hope hopes hoped fear fears feared ask asks asked reply replies replied seems appears
    confirm confirms confirmed announce announces announced deny denies denied doubt doubts doubted lied joked
    testified speculated suspect suspects suspected suppose imagine imagined
""")
"""Verbs that may follow or interrupt what they report. Before it, any verb counts."""
PRONOUNS = word_set("he she it they")
POSSESSIVES = {"his": "he", "him": "he", "her": "she", "its": "it", "their": "they", "them": "they"}
FUNCTION_WORDS = (
    AUXILIARIES
    | SUBORDINATORS
    | RELATIVES
    | word_set("""
        and or but of in on at by for with from to as after before since until during into about than including
        between under over through against
    """)
)
"""All the words that the tagging engine may tell apart."""
